# cudaenv for zsh: keeps the environment in step with the folder. cudaenv-shim decides; this
# file only says when to ask it.

typeset -g _cudaenv_prefix=${${(%):-%x}:a:h:h:h}

_cudaenv_hook() {
    emulate -L zsh
    local shim=$_cudaenv_prefix/libexec/cudaenv/cudaenv-shim
    [[ -x $shim ]] && eval "$($shim zsh $1)"
    return 0
}

function cudaenv {
    emulate -L zsh
    local code result=0
    if [[ $# -gt 1 && $1 == (shell|use) ]]; then
        code=$($_cudaenv_prefix/bin/cudaenv $1 --emit zsh "${@:2}") && eval "$code" || result=$?
    else
        $_cudaenv_prefix/bin/cudaenv "$@" || result=$?
    fi
    # The command may have changed the selection, or made a shim for a program that zsh knows.
    _cudaenv_hook
    hash -r
    return $result
}

# chpwd misses an edited pin, and precmd misses `cd project && make`.
() {
    emulate -L zsh
    typeset -ga chpwd_functions precmd_functions
    chpwd_functions=(${chpwd_functions:#_cudaenv_hook} _cudaenv_hook)
    precmd_functions=(${precmd_functions:#_cudaenv_hook} _cudaenv_hook)

    # compinit finds the completion when it runs later; compdef serves when it has run.
    local completions=$_cudaenv_prefix/share/zsh/site-functions
    (( ${fpath[(Ie)$completions]} )) || fpath+=($completions)
    if (( $+functions[compdef] )); then
        autoload -Uz _cudaenv
        compdef _cudaenv cudaenv
    fi
}

_cudaenv_hook start
