# Completes cudaenv in fish. The candidates come from cudaenv's own table of commands.

function _cudaenv_complete
    set -l before (commandline -opc)
    set -e before[1]
    set -l typed (commandline -ct)
    set -l candidates (command cudaenv complete -- $before "$typed" 2>/dev/null)
    switch "$candidates[1]"
        case :files
            __fish_complete_path "$typed"
        case :programs
            __fish_complete_command
        case '*'
            string join \n -- $candidates
    end
end

complete -e -c cudaenv
complete -c cudaenv -f -k -a '(_cudaenv_complete)'
