"""Types the lines of stdin into a real interactive shell, so that a prompt comes between them.

    interactive.py bash|zsh|fish

The shell reads the user's rc file. What the commands and hooks print arrives on stdout and
stderr, without prompts or echo. The exit status is that of the last line.
"""

import os
import pty
import select
import signal
import sys
import tempfile
import time
from pathlib import Path

PATIENCE_SECONDS = 900

# Leaves with the last status, and without the "exit" that bash would print.
LEAVE = "exec /bin/sh -c 'exit $0' "


def bash(lines, scratch):
    rc = scratch / "bashrc"
    rc.write_text("PS1= PS2=\nunset HISTFILE\nif [ -r ~/.bashrc ]; then . ~/.bashrc; fi\n")
    return ["bash", "--noediting", "--rcfile", str(rc), "-i", "+H"], [*lines, LEAVE + "$?"]


def zsh(lines, _):
    # Without an rc file, zsh would start its dialogue for new users.
    rc = Path(os.environ.get("ZDOTDIR", Path.home()), ".zshrc")
    if not rc.exists():
        rc.touch()
    options = ["--no-globalrcs", "--no-zle", "--no-banghist", "--interactivecomments"]
    return ["env", "PS1=", "PS2=", "zsh", *options, "-i"], [*lines, LEAVE + "$?"]


def fish(lines, scratch):
    # Without this folder, fish would start to parse every man page.
    (Path.home() / ".local/share/fish/generated_completions").mkdir(parents=True, exist_ok=True)
    # fish paints its prompt on stdout, so each line sends its own output elsewhere.
    typed = []
    for number, line in enumerate(lines):
        (scratch / str(number)).write_text(line + "\n")
        typed.append(f"source {scratch}/{number} >>{scratch}/stdout")
    return ["fish", "--private", "-i"], [*typed, LEAVE + "$status"]


def type_into(terminal, keys):
    """Returns whether the shell ended in time."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    os.set_blocking(terminal, False)
    while time.monotonic() < deadline:
        readable, writable, _ = select.select([terminal], [terminal] if keys else [], [], 1)
        try:
            if readable and not os.read(terminal, 65536):
                return True
            if writable:
                keys = keys[os.write(terminal, keys):]
        except BlockingIOError:
            continue
        except OSError:
            return True
    return False


def run(shell, lines, scratch):
    argv, typed = {"bash": bash, "zsh": zsh, "fish": fish}[shell](lines, scratch)
    stdout = os.open(scratch / "stdout", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    stderr = os.dup(2)
    pid, terminal = pty.fork()
    if pid == 0:
        os.dup2(stderr, 2)
        if shell != "fish":
            os.dup2(stdout, 1)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execvp(argv[0], argv)
    if not type_into(terminal, os.fsencode("".join(line + "\n" for line in typed))):
        os.kill(pid, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    sys.stdout.buffer.write((scratch / "stdout").read_bytes())
    return status


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        script = [line for line in sys.stdin.read().splitlines() if line.strip()]
        sys.exit(run(sys.argv[1], script, Path(folder)))
