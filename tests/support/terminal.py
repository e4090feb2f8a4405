"""Runs a command on a terminal, and types Ctrl-C once its output matches a pattern.

    terminal.py PATTERN COMMAND...

Prints the lines that stay on the screen and how the command ended. Fails when the terminal's
settings have changed, or it got a control sequence other than "erase to the end of the line".
"""

import os
import pty
import re
import signal
import sys
import termios


def read(terminal):
    try:
        return os.read(terminal, 4096).decode()
    except OSError:
        return ""


def visible(line):
    shown = ""
    for stroke in line.split("\r"):
        text, erases, rest = stroke.partition("\033[K")
        shown = text + rest if erases else text + shown[len(text):]
    return shown


signal.alarm(120)
child, terminal = pty.fork()
if child == 0:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execvpe(sys.argv[2], sys.argv[2:], {**os.environ, "TERM": "xterm", "NO_COLOR": "1"})

settings, output = termios.tcgetattr(terminal), ""
while not re.search(sys.argv[1], output, re.DOTALL):
    output += read(terminal) or sys.exit(f"it ended early: {output}")
os.write(terminal, settings[6][termios.VINTR])
while more := read(terminal):
    output += more
status = os.waitpid(child, 0)[1]

screen = "\n".join(visible(line) for line in output.split("\r\n"))
print(screen)
print("ended by", signal.Signals(os.WTERMSIG(status)).name if os.WIFSIGNALED(status) else "itself")
assert termios.tcgetattr(terminal) == settings and "\033" not in screen
