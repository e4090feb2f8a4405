"""Runfiles in NVIDIA's three layouts, made by makeself, and old cuDNN archives.

    runfiles.py FILE RELEASE [--parts FOLDER] [MAKESELF_OPTION...]
    runfiles.py FILE cudnn [targets]

FOLDER holds unpacked component archives, such as cuda_nvcc, to use in place of the stand-ins of
mirror.py. Beside FILE goes FILE.sha256, which `install --from` asks for. A runfile that is run
leaves the file "ran" in the home folder.
"""

import hashlib
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import mirror
from mirror import Link, Program

TARGET = "targets/" + ("x86_64-linux" if platform.machine() == "x86_64" else "sbsa-linux")
INSTALLER = Program('touch "$HOME/ran"\n')
DRIVER = "NVIDIA-Linux-x86_64-450.51.06.run"


def write(folder, entries):
    for name, entry in entries.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(entry, Link):
            path.symlink_to(entry.target)
        elif isinstance(entry, Path):
            shutil.copy(entry, path, follow_symlinks=False)
        elif isinstance(entry, Program):
            path.write_text("#!/bin/sh\n" + entry.script)
            path.chmod(0o755)
        else:
            text = getattr(entry, "text", entry)
            path.write_bytes(text.encode() if isinstance(text, str) else text)


def makeself(file, entries, options):
    with tempfile.TemporaryDirectory() as folder:
        write(folder, {**entries, "install-linux.pl": INSTALLER})
        subprocess.run(["makeself", "--quiet", "--nocrc", *options, folder, str(file), "NVIDIA CUDA",
                        "./install-linux.pl"], check=True, stdout=subprocess.DEVNULL)


def below(folder, entries):
    return {f"{folder}/{name}": entry for name, entry in entries.items()}


def with_lib64(entries):
    return {"lib64" + name[3:] if name.startswith("lib/") else name: entry
            for name, entry in entries.items()}


def with_targets(entries):
    moved = {f"{TARGET}/{name}" if name.startswith(("lib/", "include/")) else name: entry
             for name, entry in entries.items()}
    return {**moved, "include": Link(f"{TARGET}/include"), "lib64": Link(f"{TARGET}/lib")}


def whole_toolkit(parts):
    entries = {name: entry for part in parts.values() for name, entry in part.items()}
    return {**entries, "extras/CUPTI/lib64/libcupti.so": "cupti\n", "samples/Makefile": "all:\n",
            "bin/cuda-install-samples-10.sh": INSTALLER, "bin/cuda-uninstaller": INSTALLER}


def payload_10_0(parts, options):
    toolkit = {**with_lib64(whole_toolkit(parts)), "doc/EULA.txt": "EULA\n",
               "bin/uninstall_cuda_10.0.pl": INSTALLER}
    with tempfile.NamedTemporaryFile() as inner:
        makeself(inner.name, toolkit, options)
        return below("run_files", {"cuda-linux.10.0.130-24817639.run": Path(inner.name).read_bytes(),
                                   "cuda-samples.10.0.130-24817639-linux.run": INSTALLER,
                                   DRIVER: INSTALLER})


def payload_10_1(parts, _):
    """cuBLAS's header is in both places, and its library only in its own."""
    cublas = parts.pop("libcublas")
    toolkit = {**whole_toolkit(parts), "include/cublas_v2.h": "/* the toolkit's */\n"}
    return below("builds", {**below("cuda-toolkit", with_targets(toolkit)),
                            **below("cublas", with_lib64(cublas)),
                            "cuda-samples/Makefile": "all:\n", "EULA.txt": "EULA\n", DRIVER: INSTALLER})


def payload_11(parts, _):
    entries = {
        "cuda_cupti/extras/CUPTI/lib64/libcupti.so": "cupti\n",
        "cuda_samples/samples/Makefile": "all:\n",
        "cuda_samples/bin/cuda-install-samples-11.2.sh": INSTALLER,
        "cuda_sanitizer_api/compute-sanitizer/compute-sanitizer": Program("echo sanitizer\n"),
        "nsight_compute/ncu": Program("echo ncu\n"),
        "nsight_compute/target/linux-desktop/ncu": Program("echo inner ncu\n"),
        "nsight_systems/target-linux/nsys": Program("echo nsys\n"),
        "integration/nsight-compute/ncu": INSTALLER,
        "nvidia_fs/usr/src/nvfs.c": "driver\n",
        "EULA.txt": "EULA\n",
        DRIVER: INSTALLER,
    }
    for name, part in parts.items():
        entries.update(below(name, with_targets(part)))
    return below("builds", entries)


def read_parts(folder):
    return {part.name: {str(path.relative_to(part)): path for path in part.rglob("*")
                        if path.is_symlink() or path.is_file()} for part in Path(folder).iterdir()}


def runfile(file, release, options):
    if options[:1] == ["--parts"]:
        parts, options = read_parts(options[1]), options[2:]
    else:
        parts = mirror.compiler_components(release, "linux-x86_64")
        parts["libcublas"] = mirror.toolkit(release)["libcublas"]
    numbers = mirror.numbers(release)
    payload = payload_10_0 if numbers < (10, 1) else payload_10_1 if numbers < (11,) else payload_11
    makeself(file, payload(parts, options), options)


def old_cudnn(file, is_nested):
    entries = mirror.cudnn("7.6.5", 10)
    entries = below(TARGET, entries) if is_nested else with_lib64(entries)
    with tarfile.open(file, "w:gz") as tar:
        for name, entry in {**entries, "NVIDIA_SLA_cuDNN_Support.txt": "SLA\n"}.items():
            mirror.add_entry(tar, f"cuda/{name}", entry)


def main(file, release, *options):
    if release == "cudnn":
        old_cudnn(file, bool(options))
    else:
        runfile(Path(file).absolute(), release, list(options))
    Path(file + ".sha256").write_text(hashlib.sha256(Path(file).read_bytes()).hexdigest() + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
