# shellcheck shell=bash
# Completes cudaenv in bash. The candidates come from cudaenv's own table of commands.

_cudaenv_complete() {
    local line=${COMP_LINE:0:COMP_POINT} typed words
    # Not COMP_WORDS: bash cuts those at the = of cudnn=8.9.
    read -ra words <<<"$line"
    [[ $line != *[[:space:]] ]] || words+=('')
    typed=${words[${#words[@]} - 1]}

    mapfile -t COMPREPLY < <(command cudaenv complete -- "${words[@]:1}" 2>/dev/null)
    case ${COMPREPLY[0]-} in
    :files)
        COMPREPLY=()
        compopt -o default
        ;;
    :programs) mapfile -t COMPREPLY < <(compgen -c -- "$typed") ;;
    *) [[ $typed != *=* || $COMP_WORDBREAKS != *=* ]] || COMPREPLY=("${COMPREPLY[@]#*=}") ;;
    esac
}

complete -F _cudaenv_complete cudaenv
