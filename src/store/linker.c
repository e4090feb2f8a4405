#include "store/linker.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "select/plan.h"

/* Folders come from the script's own place, so the root can move. `read` undoes GCC's escapes. */
static const char script[] =
    "set -f\n"
    "IFS=:\n"
    "top=$(cd -P -- \"${0%/*}/../..\" && pwd)\n"
    "\n"
    "# The selection's folders, unless this nvcc was called under another selection, or none.\n"
    "run_path=$top/lib${series:+:${top%/*}/$series/lib}\n"
    "[ \"${CUDAENV_RUN_PATH-unset}\" ] || run_path=\n"
    "for folder in ${CUDAENV_RUN_PATH-}; do\n"
    "    [ \"$folder\" -ef \"$top/lib\" ] && run_path=$CUDAENV_RUN_PATH\n"
    "done\n"
    "\n"
    "# Notes whether a file is a library of the selection, or another copy of one.\n"
    "ours='' copies=''\n"
    "judge() {\n"
    "    name=${1##*/} copy=''\n"
    "    for lib in ${run_path:-$top/lib}; do\n"
    "        if [ \"$1\" -ef \"$lib/$name\" ] || [ \"$1\" -ef \"$lib/stubs/$name\" ]; then\n"
    "            [ -e \"$lib/$name\" ] && ours=$1\n"
    "            return\n"
    "        fi\n"
    "        [ -e \"$lib/$name\" ] && [ -e \"$1\" ] && copy=$1:\n"
    "    done\n"
    "    copies=$copies$copy\n"
    "}\n"
    "\n"
    "folders='' libraries=''\n"
    "take() {\n"
    "    case $1 in\n"
    "    @?*) [ -f \"${1#@}\" ] && while read line; do take \"$line\"; done <\"${1#@}\" ;;\n"
    "    -static | -r) run_path= ;;\n"
    "    -L?*) folders=$folders${1#-L}: ;;\n"
    "    -l:?*) libraries=$libraries${1#-l:}: ;;\n"
    "    -l?*) libraries=${libraries}lib${1#-l}: ;;\n"
    "    *.so | *.so.* | *.a) judge \"$1\" ;;\n"
    "    esac\n"
    "}\n"
    "for word; do take \"$word\"; done\n"
    "for library in $libraries; do\n"
    "    for folder in $folders; do\n"
    "        for file in \"$folder/$library.so\" \"$folder/$library.a\" \"$folder/$library\"; do\n"
    "            [ -f \"$file\" ] && { judge \"$file\"; continue 3; }\n"
    "        done\n"
    "    done\n"
    "done\n"
    "\n"
    "for file in $copies; do\n"
    "    case ${file##*/} in libcudart*) ;; *) continue ;; esac\n"
    "    [ -e \"${file%/*}/../bin/nvcc\" ] || [ -e \"${file%/*}/../../../bin/nvcc\" ] || continue\n"
    "    printf 'cudaenv: warning: linking %s, but %s is selected\\n' \"$file\" \"$top\" >&2\n"
    "    echo 'hint: a build folder may remember another toolkit; run `cudaenv doctor`' >&2\n"
    "    break\n"
    "done\n"
    "\n"
    "# Ours go first, unless they would be loaded in place of a copy that the build chose.\n"
    "if [ \"$ours\" ] && [ \"$run_path\" ]; then\n"
    "    if [ \"$copies\" ]; then\n"
    "        set -- \"$@\" -rpath \"$run_path\"\n"
    "    else\n"
    "        set -- -rpath \"$run_path\" \"$@\"\n"
    "    fi\n"
    "fi\n"
    "\n"
    "# The linker that GCC would have run.\n"
    "ld=ld\n"
    "case ${COLLECT_GCC_OPTIONS-} in *\\'-fuse-ld=*)\n"
    "    ld=ld.${COLLECT_GCC_OPTIONS##*\\'-fuse-ld=}\n"
    "    ld=${ld%%\\'*}\n"
    "esac\n"
    "for folder in ${COMPILER_PATH-}; do\n"
    "    [ -f \"$folder/$ld\" ] && [ -x \"$folder/$ld\" ] && exec \"$folder/$ld\" \"$@\"\n"
    "done\n"
    "exec \"$ld\" \"$@\"\n";

int linker_add(struct draft *draft, struct error *err)
{
    const char *folder = path_join(draft->tree, PLAN_LINKER);
    const char *series = prefix_series_name(&draft->prefix);
    const char *text =
        str_concat("#!/bin/sh\n# From cudaenv. GCC runs this in place of ld; it adds a RUNPATH.\n",
                   "series=", series ? series : "", "\n", script);
    finish_note(draft, PLAN_LINKER, "added, gives a RUNPATH to what GCC links with this toolkit");
    if (folder_make(folder, err) < 0)
        return -1;
    return file_create(path_join(folder, "real-ld"), text, 0777, err);
}
