"""Every short command, with 2 toolkits and with 50."""

import re
import shlex

import managers
from figures import Results
from workbench import Failure, Home, Server, Workbench

# These must ask no server and list no folder of a toolkit but `bin`, which has the shims' names.
LIGHT = ["install", "versions", "version", "which nvcc", "complete -- local 12"]
OTHERS = ["install --list", "prefix", "env", "exec -- true", "local 12.4", "global 12.4",
          "init bash", "rehash", "doctor", "verify", "lock", "modulefiles modules", "cache", "help"]
FOLDER = managers.below("a", 5)


def check_is_light(home: Home, server: Server, command: str) -> None:
    requests = server.requests()
    trace = home.path / "trace"
    home.run("strace", "-fy", "-e", "trace=getdents64", "-o", trace, "cudaenv", *command.split(),
             cwd=FOLDER)
    if server.requests() != requests:
        raise Failure(f"`cudaenv {command}` asked the server")
    if listed := re.search(r"/versions/[^>]+(?<!/bin)(?=>)", trace.read_text()):
        raise Failure(f"`cudaenv {command}` listed {listed[0]}")


def every_command(bench: Workbench, results: Results) -> None:
    homes = {f"{build} build, {count} toolkits": managers.with_stand_ins(bench, build, count)
             for build in bench.supplies.builds for count in (2, 50)}
    with bench.serve(managers.stand_in_mirror(bench, [])) as server:
        for home in homes.values():
            (home.path / FOLDER).mkdir(parents=True)
            home.env["CUDAENV_MIRROR"] = server.url
            for command in LIGHT:
                check_is_light(home, server, command)
        for command in LIGHT + OTHERS:
            line = shlex.join(["cudaenv", *command.split()])
            for _ in range(min(bench.options.rounds, 3)):
                for who, home in homes.items():
                    results.add(f"`{command}`", who, home.time_often([line], 5, FOLDER)[0])
