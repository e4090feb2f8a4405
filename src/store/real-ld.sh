#!/bin/sh
# From cudaenv. GCC runs this in place of ld. It gives a RUNPATH to a link that takes a library of
# the selected toolkit or add-ons, and passes any other on unchanged.
# shellcheck disable=SC3013 # dash, bash and BusyBox all have -ef
set -f
IFS=:
series=@SERIES@
top=$(CDPATH='' cd -P -- "${0%/*}/../.." && pwd)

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

folders='' libraries='' sysroot='' verbose=''
# shellcheck disable=SC2162 # `read` undoes the escapes in GCC's file of arguments
take() {
    case $1 in
    @?*) [ -f "${1#@}" ] && while read line; do take "$line"; done <"${1#@}" ;;
    -static | -r) run_path= ;;
    -v | --version) verbose=1 ;;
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

# The rest finds the linker as collect2, our parent, would have, but passes over every copy of this.
find_in() {
    for folder in $1; do
        case $folder in */search/linker | */search/linker/) continue ;; esac
        linker=${folder:-.}
        linker=${linker%/}/$2
        [ -f "$linker" ] && [ -x "$linker" ] && ! [ "$linker" -ef "$0" ] && return
    done
    return 1
}

# Only collect2's own arguments show a -Wl,-fuse-ld.
ld=ld IFS=\'
for option in ${COLLECT_GCC_OPTIONS-} $(tr '\0' \' 2>/dev/null </proc/$PPID/cmdline); do
    case $option in -fuse-ld=*) ld=ld.${option#*=} ;; esac
done
IFS=:

# A cross compiler takes TARGET-ld from PATH.
find_for_target() {
    case $("${COLLECT_GCC-}" -dumpspecs 2>/dev/null) in
    *'*cross_compile:'?1*) find_in "$PATH" "$("$COLLECT_GCC" -dumpmachine)-$ld" ;;
    *) false ;;
    esac
}
find_in "${COMPILER_PATH-}" real-ld || find_in "${COMPILER_PATH-}" collect-ld ||
    find_in "${COMPILER_PATH-}" "$ld" || find_for_target || find_in "$PATH" "$ld" || linker=$ld

# CMake learns from this line which linker it has.
[ "$verbose" ] && { IFS=' ' && printf '%s\n' "$linker $*" >&2; }
exec "$linker" "$@"
