"""Measures the commands on a toolkit of some number of files, and on one of ten times as many.

    growth.py LIBRARY FILES

LIBRARY is disk.c, built. Exits 1 when file-system calls or memory grow faster than the files.
Processor time is shown and not judged, since it depends on what else the machine does.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import crashes
import mirror

COMMANDS = ["install 12.4.1", "verify", "install 12.4.1 --with cuda_gdb", "install --force 12.4.1",
            "uninstall 12.4.1"]


def run_all(home, mirror_folder, **settings):
    """Yields the processor seconds of each command."""
    home.mkdir()
    env = {**os.environ, "HOME": home, "CUDAENV_MIRROR": mirror_folder, **settings}
    for command in COMMANDS:
        before = os.times()
        done = subprocess.run(["cudaenv", *command.split()], env=env, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        yield sum(os.times()[2:4]) - sum(before[2:4])


def measure(top, library, files):
    """(calls, KiB, seconds) for each command."""
    components = crashes.toolkit("12.4.1")
    # As in NVIDIA's toolkits, most are headers in deep folders, and some get links of their own.
    components["cuda_cccl"] = {
        f"include/{f'thrust/system/{n // 30}/' if n % 10 else ''}header_{n}.h": f"{n}\n" * 20
        for n in range(files)}
    mirror.publish(top / "mirror", "cuda", "12.4.1", components, crashes.PLATFORM)

    trace, rows = top / "trace", []
    for seconds, _ in zip(run_all(top / "plain", top / "mirror"),
                          run_all(top / "traced", top / "mirror", LD_PRELOAD=library,
                                  DISK_FOLDER=top / "traced", DISK_TRACE=trace)):
        *calls, peak = trace.read_text().splitlines()
        rows.append((len(calls), int(peak.split()[1]), seconds))
        trace.unlink()
    return rows


if __name__ == "__main__":
    results = []
    for count in int(sys.argv[2]), 10 * int(sys.argv[2]):
        with tempfile.TemporaryDirectory(dir=crashes.scratch_parent()) as scratch:
            results.append(measure(Path(scratch).resolve(), sys.argv[1], count))
    is_linear = True
    for name, small, large in zip(COMMANDS, *results):
        print(f"{name:32} calls {small[0]:7} {large[0]:7}   KiB {small[1]:6} {large[1]:6}   "
              f"seconds {small[2]:.2f} {large[2]:.2f}")
        is_linear &= large[0] <= 10 * small[0] and large[1] <= 10 * small[1]
    sys.exit(0 if is_linear else 1)
