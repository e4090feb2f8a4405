# hooks.bash RC_LINE PROBE FOLDER TURNS: times a version manager's hooks inside this shell, which
# starts in the home folder. Prints lines of `KIND MICROSECONDS` and of `KIND SELECTED_TOOL`.

# Some managers make `cd` an alias, which reaches only the code that is read after it.
shopt -s expand_aliases
exec 3>&1 >&2
eval "$1"
probe=$2 folder=$3 turns=$4

prompt() {
    local command
    for command in "${PROMPT_COMMAND[@]}"; do eval "$command"; done
}

# say_selected KIND
say_selected() {
    echo "$1-selected $(realpath "$(eval "$probe")")" >&3
}

# enter FOLDER
enter() {
    cd "$1" || exit
}

enter "$HOME/a"
enter "$HOME/$folder"
prompt
say_selected idle
for ((turn = 0; turn < turns; turn++)); do
    before=${EPOCHREALTIME/./}
    prompt
    echo "idle $((${EPOCHREALTIME/./} - before))" >&3
done

for ((turn = 0; turn < turns; turn++)); do
    for project in b a; do
        before=${EPOCHREALTIME/./}
        enter "$HOME/$project"
        entered=${EPOCHREALTIME/./}
        prompt
        after=${EPOCHREALTIME/./}
        echo "cd $((entered - before))"$'\n'"cd-and-prompt $((after - before))" >&3
    done
done

enter "$HOME/b"
say_selected cd
prompt
say_selected prompt
