"""actions.py COMMAND...: runs the command as the next step of a GitHub Actions job would be run.

It applies the files that $GITHUB_ENV and $GITHUB_PATH name, by the runner's documented rules.
"""

import os
import sys


def lines_of(variable: str) -> list[str]:
    with open(os.environ[variable], newline="\n", errors="surrogateescape") as file:
        return [line.removesuffix("\n") for line in file]


lines = iter(lines_of("GITHUB_ENV"))
for line in lines:
    name, equals, value = line.partition("=")
    if not equals or "<<" in name:
        name, end = line.split("<<", 1)
        value = "\n".join(iter(lines.__next__, end))
    os.environ[name] = value
for folder in lines_of("GITHUB_PATH"):
    os.environ["PATH"] = f"{folder}:{os.environ['PATH']}"
os.execvp(sys.argv[1], sys.argv[1:])
