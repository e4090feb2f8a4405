# shellcheck shell=bash
# cudaenv for bash: keeps the environment in step with the folder. cudaenv-shim decides; this
# file only says when to ask it.

_cudaenv_prefix=${BASH_SOURCE[0]%/share/cudaenv/*}
[[ $_cudaenv_prefix == /* ]] || _cudaenv_prefix=$PWD/$_cudaenv_prefix

_cudaenv_hook() {
    local status=$?
    if [[ -x $_cudaenv_prefix/libexec/cudaenv/cudaenv-shim ]]; then
        # With `exec`, bash forks once and not twice.
        eval "$(exec "$_cudaenv_prefix/libexec/cudaenv/cudaenv-shim" bash ${1+"$1"})"
    fi
    return "$status"
}

function cudaenv {
    local code status=0
    if [[ ($# -gt 1) && ($1 == shell || $1 == use) ]]; then
        code=$("$_cudaenv_prefix/bin/cudaenv" "$1" --emit bash "${@:2}") && eval "$code" || status=$?
    else
        "$_cudaenv_prefix/bin/cudaenv" "$@" || status=$?
    fi
    # The command may have changed the selection, or made a shim for a program that bash knows.
    _cudaenv_hook
    hash -r 2>/dev/null
    return "$status"
}

# A prompt hook alone would miss `cd project && make`. An earlier wrapper is kept and called.
for _cudaenv_name in cd pushd popd; do
    _cudaenv_inner="builtin $_cudaenv_name"
    if declare -F "$_cudaenv_name" >/dev/null; then
        # Ours already, or a later wrapper that calls ours.
        _cudaenv_inner=$(declare -f "$_cudaenv_name")
        [[ $_cudaenv_inner == *_cudaenv_hook* ]] && continue
        declare -F "_cudaenv_earlier_$_cudaenv_name" >/dev/null && continue
        eval "_cudaenv_earlier_$_cudaenv_inner"
        _cudaenv_inner=_cudaenv_earlier_$_cudaenv_name
    fi
    eval "function $_cudaenv_name { $_cudaenv_inner \"\$@\" || return; _cudaenv_hook; }"
done
unset _cudaenv_name _cudaenv_inner

# Last, so that it sees what direnv and its like have done. A line break, unlike a semicolon,
# can follow any command.
if [[ ${PROMPT_COMMAND[*]-} != *_cudaenv_hook* ]]; then
    # shellcheck disable=SC2128,SC2178,SC2179
    if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)) && [[ -n ${PROMPT_COMMAND[1]+set} ]]; then
        PROMPT_COMMAND+=(_cudaenv_hook)
    else
        PROMPT_COMMAND+=${PROMPT_COMMAND:+$'\n'}_cudaenv_hook
    fi
fi

# shellcheck source=/dev/null
. "$_cudaenv_prefix/share/bash-completion/completions/cudaenv"
_cudaenv_hook start || :
