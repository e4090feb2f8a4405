#!/bin/sh
# From cudaenv. GCC runs this in place of ld. It gives a RUNPATH to a link that takes a library of
# the selected toolkit or add-ons, and passes any other on unchanged.
# shellcheck disable=SC3013 # dash, bash and BusyBox all have -ef
set -f
IFS=:
series=@SERIES@
top=$(cd -P -- "${0%/*}/../.." && pwd)

# The selection's folders, unless this nvcc was called under another selection, or none.
run_path=$top/lib${series:+:${top%/*}/$series/lib}
[ "${CUDAENV_RUN_PATH-unset}" ] || run_path=
for folder in ${CUDAENV_RUN_PATH-}; do
    [ "$folder" -ef "$top/lib" ] && run_path=$CUDAENV_RUN_PATH
done

# Notes whether a file is a library of the selection, or another copy of one.
ours='' copies='' tags=''
judge() {
    name=${1##*/} copy=''
    for lib in ${run_path:-$top/lib}; do
        if [ "$1" -ef "$lib/$name" ] || [ "$1" -ef "$lib/stubs/$name" ]; then
            [ -e "$lib/$name" ] || return
            ours=$1
            # cuDNN 8 opens cuBLAS with no path of its own, and inherits only an RPATH.
            [ "$lib/$name" -ef "$top/lib/$name" ] || tags=--disable-new-dtags
            return
        fi
        [ -e "$lib/$name" ] && [ -e "$1" ] && copy=$1:
    done
    copies=$copies$copy
}

folders='' libraries='' sysroot=''
# shellcheck disable=SC2162 # `read` undoes the escapes in GCC's file of arguments
take() {
    case $1 in
    @?*) [ -f "${1#@}" ] && while read line; do take "$line"; done <"${1#@}" ;;
    -static | -r) run_path= ;;
    --sysroot=/?*) sysroot=$1 ;;
    -L?*) folders=$folders${1#-L}: ;;
    -l:?*) libraries=$libraries${1#-l:}: ;;
    -l?*) libraries=${libraries}lib${1#-l}: ;;
    *.so | *.so.* | *.a) judge "$1" ;;
    esac
}
for word; do take "$word"; done
for library in $libraries; do
    for folder in $folders; do
        for file in "$folder/$library.so" "$folder/$library.a" "$folder/$library"; do
            [ -f "$file" ] && { judge "$file"; continue 3; }
        done
    done
done

# A copy that a project or a Python brings along is no fault; another toolkit's is.
for file in $copies; do
    above=${file%/*}/..
    [ -e "$above/bin/nvcc" ] || [ -e "$above/../../bin/nvcc" ] ||
        [ -e "$above/.cudaenv/facts" ] || continue
    printf 'cudaenv: warning: linking %s, which is not the selected one\n' "$file" >&2
    # shellcheck disable=SC2016 # the backticks are text
    echo 'hint: a build folder may remember another toolkit; run `cudaenv doctor`' >&2
    break
done

# Ours go first, unless they would be loaded in place of a copy that the build chose.
if [ "$ours" ] && [ "$run_path" ]; then
    if [ "$copies" ]; then
        set -- $tags "$@" -rpath "$run_path"
    else
        set -- $tags -rpath "$run_path" "$@"
    fi
fi

# With a sysroot, as in conda's GCC, ld looks only there for what our libraries need.
[ "$ours" ] && [ "$sysroot" ] && set -- "$@" -rpath-link "${folders%:}"

# The linker that GCC would have run.
ld=ld
case ${COLLECT_GCC_OPTIONS-} in *\'-fuse-ld=*)
    ld=ld.${COLLECT_GCC_OPTIONS##*\'-fuse-ld=}
    ld=${ld%%\'*}
esac
for folder in ${COMPILER_PATH-}; do
    [ -f "$folder/$ld" ] && [ -x "$folder/$ld" ] && exec "$folder/$ld" "$@"
done
exec "$ld" "$@"
