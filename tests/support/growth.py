"""Measures the commands on a toolkit of some number of files, and on one of ten times as many.

    growth.py LIBRARY FILES

LIBRARY is disk.c, built. Exits 1 when file-system calls or memory grow faster than the files.
Processor time is shown and not judged, since it depends on what else the machine does.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import crashes
import mirror

COMMANDS = ["install 12.4.1", "verify", "install 12.4.1 --with cuda_gdb", "install --force 12.4.1",
            "uninstall 12.4.1"]

# A child's peak memory starts from its parent's, so a small program stands in between.
MEASURED = ["/usr/bin/time", "-f", "%U %S %M"]


def run_all(home, mirror_folder, settings):
    """Yields (seconds, KiB) for each command."""
    home.mkdir()
    env = [f"HOME={home}", f"CUDAENV_MIRROR={mirror_folder}", f"DISK_FOLDER={home}", *settings]
    for command in COMMANDS:
        done = subprocess.run([*MEASURED, "env", *env, "cudaenv", *command.split()], text=True,
                              stdin=subprocess.DEVNULL, capture_output=True, check=False)
        assert done.returncode == 0, done.stderr
        user, system, memory = done.stderr.split()[-3:]
        yield float(user) + float(system), int(memory)


def measure(top, library, files):
    """(calls, KiB, seconds) for each command."""
    components = crashes.toolkit("12.4.1")
    # As in NVIDIA's toolkits, most are headers in deep folders, and some get links of their own.
    components["cuda_cccl"] = {
        f"include/{f'thrust/system/{n // 30}/' if n % 10 else ''}header_{n}.h": f"{n}\n" * 20
        for n in range(files)}
    mirror.publish(top / "mirror", "cuda", "12.4.1", components, crashes.PLATFORM)

    trace, calls = top / "trace", []
    for _ in run_all(top / "traced", top / "mirror", [f"LD_PRELOAD={library}", f"DISK_TRACE={trace}"]):
        calls.append(trace.read_bytes().count(b"\n"))
        trace.unlink()
    return [(count, memory, seconds)
            for count, (seconds, memory) in zip(calls, run_all(top / "plain", top / "mirror", []))]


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
