"""Presses keys in a real shell with its line editor on, then leaves it: keys.py SHELL KEYS."""

import os
import pty
import sys

shell, keys = sys.argv[1:]
child, terminal = pty.fork()
if child == 0:
    os.execvpe(shell, [shell, "-i"], {**os.environ, "TERM": "xterm"})

# Keys that come before the line editor has the terminal would go through the kernel's own editing.
seen = b""
while b"\033[?2004h" not in seen:
    seen += os.read(terminal, 4096)
os.write(terminal, keys.encode() + b"exit\n")
try:
    while os.read(terminal, 4096):
        pass
except OSError:
    pass
os.waitpid(child, 0)
