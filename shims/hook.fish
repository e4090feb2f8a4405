# cudaenv for fish: keeps the environment in step with the folder. cudaenv-shim decides; this
# file only says when to ask it.

set -g _cudaenv_prefix (string replace -r '/share/cudaenv/[^/]*$' '' -- (status filename))
string match -q '/*' -- $_cudaenv_prefix; or set _cudaenv_prefix $PWD/$_cudaenv_prefix

function _cudaenv_update
    set -l shim $_cudaenv_prefix/libexec/cudaenv/cudaenv-shim
    test -x $shim; and $shim fish $argv | source
    return 0
end

# The variable misses an edited pin, and the prompt misses `cd project; and make`.
function _cudaenv_hook --on-variable PWD --on-event fish_prompt
    # Handlers run in the order of their definition, and this one has to follow direnv's.
    function _cudaenv_hook --on-variable PWD --on-event fish_prompt
        _cudaenv_update
    end
    _cudaenv_update
end

function cudaenv
    set -l result
    if set -q argv[2]; and contains -- $argv[1] shell use
        $_cudaenv_prefix/bin/cudaenv $argv[1] --emit fish $argv[2..-1] | source
        set result $pipestatus[1]
    else
        $_cudaenv_prefix/bin/cudaenv $argv
        set result $status
    end
    # The command may have changed the selection.
    _cudaenv_update
    return $result
end

source $_cudaenv_prefix/share/fish/vendor_completions.d/cudaenv.fish
_cudaenv_update start
