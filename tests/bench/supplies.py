"""Builds cudaenv and gets the peers. No other part of the benchmark may use the network."""

import os
import platform
import re
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from figures import CORES, KEPT, PROJECT

BUILDS = ["release", "plain"]
PACKAGES = ["build", "curl", "xz-utils", "direnv", "hyperfine", "nginx", "strace", "time"]


@dataclass
class Supplies:
    builds: dict[str, Path]  # folders with bin/cudaenv, the release build first
    peers: dict[str, Path]  # programs
    versions: dict[str, str]
    nothing: Path  # a static program that only exits
    decoder: Path  # decode.c, with the first build's liblzma

    @property
    def best(self) -> str:
        return next(iter(self.builds))


def output(*command: object, cwd: Path = PROJECT, env: dict[str, str] | None = None) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, cwd=cwd, env=env, check=True, text=True,
                          stdout=subprocess.PIPE).stdout.strip()


def make(*arguments: str) -> str:
    """With the Makefile's own flags, whatever `make bench` was given."""
    flags = {"CFLAGS", "CPPFLAGS", "LDFLAGS", "MAKEFLAGS", "BUILD", "LZMA_PREFIX"}
    env = {name: value for name, value in os.environ.items() if name not in flags}
    return output("make", "-s", f"-j{CORES}", *arguments, env=env)


def build(name: str) -> Path:
    folder = KEPT / name
    shutil.rmtree(folder, ignore_errors=True)
    if name == "plain":
        make("BUILD=build/bench/objects", "DESTDIR=", f"PREFIX={folder}", "install")
    else:
        folder.mkdir()
        output("tar", "-xf", make("dist").splitlines()[-1], "-C", folder, "--strip-components=1")
    return folder


def debian_13(package: str, with_libraries: bool) -> Path:
    """Unpacks a package that Debian 12 lacks, from this machine's own mirror."""
    folder = KEPT / "peers" / package
    if (folder / "usr").exists():
        return folder
    apt = KEPT / "peers/apt"
    for part in ("lists/partial", "archives/partial", "sources"):
        (apt / part).mkdir(parents=True, exist_ok=True)
    sources = output("apt-get", "indextargets", "--format", "deb $(REPO_URI) trixie main", "Label: Debian")
    (apt / "sources/debian.list").write_text(sources.splitlines()[0] + "\n")
    apt_get = ["apt-get", "-qq", "-oDir::Etc::SourceList=/dev/null", "-oDir::State::status=/dev/null",
               f"-oDir::Etc::SourceParts={apt}/sources", f"-oDir::State::Lists={apt}/lists",
               f"-oDir::Cache={apt}", "-oDebug::NoLocking=1", "-oAPT::Sandbox::User=root"]
    action = ["install", "-yd", "--no-install-recommends"] if with_libraries else ["download"]
    output(*apt_get, "update")
    output(*apt_get, *action, package, cwd=apt / "archives")
    for deb in (apt / "archives").glob("*.deb"):
        output("dpkg-deb", "--extract", deb, folder)
    shutil.rmtree(apt)
    return folder


def get_rustup() -> Path:
    """The user's own comes first: upstream's build starts faster than Debian's."""
    if own := shutil.which("rustup"):
        return Path(own).resolve()
    folder = debian_13("rustup", with_libraries=True)
    loader = next(folder.glob("usr/lib/*-linux-gnu/ld-linux*"))
    program = folder / "usr/bin/rustup"
    output("packaging/get-packages", "patchelf")
    output("patchelf", "--set-interpreter", loader, program)
    output("patchelf", "--force-rpath", "--set-rpath", loader.parent, program)
    return program


def get_peers() -> tuple[dict[str, Path], dict[str, str]]:
    conda = KEPT / "peers/conda"
    output("packaging/conda-prefix", conda, "mise", "fnm")
    peers = {
        "rustup": get_rustup(),
        "pyenv": debian_13("pyenv", with_libraries=False) / "usr/bin/pyenv",
        "mise": conda / "bin/mise",
        "direnv": Path(shutil.which("direnv")),
        "fnm": conda / "bin/fnm",
    }
    # `mise --version` looks for a newer release, so its package's name has to tell.
    said = {"mise": next(conda.glob("conda-meta/mise-*")).name}
    for name in peers.keys() - said.keys():
        env = {"HOME": str(KEPT / "peers"), "PATH": os.defpath, "RUSTUP_AUTO_INSTALL": "0"}
        said[name] = subprocess.run([peers[name], "--version"], env=env, cwd="/", text=True,
                                    capture_output=True, check=True).stdout
    return peers, {name: re.search(r"\d+(\.\d+)+", said[name])[0] for name in peers}


def compile_decoder(build_name: str) -> Path:
    lzma = ["-llzma"]
    if build_name == "release":
        parts = PROJECT / os.environ.get("DIST_PARTS", "build/dist/parts")
        lzma = ["-isystem", parts / "conda/include", parts / "conda/lib/liblzma.a"]
    output("cc", "-O2", "-pthread", "-o", KEPT / "decode", "tests/bench/decode.c", *lzma)
    return KEPT / "decode"


def gather(wanted: Iterable[str]) -> Supplies:
    (KEPT / "peers").mkdir(parents=True, exist_ok=True)
    output("packaging/get-packages", *PACKAGES)
    builds = {name: build(name) for name in BUILDS if name in wanted}
    peers, versions = get_peers()
    decoder = compile_decoder(next(iter(builds)))
    output("cc", "-O2", "-static", "-o", KEPT / "nothing", "tests/bench/nothing.c")
    versions |= {
        "bash": output("bash", "-c", "echo ${BASH_VERSION%%(*}"),
        "xz": output("xz", "--version").split()[-1],
        "Python": platform.python_version(),
        f"liblzma in the {next(iter(builds))} build": output(decoder, "--version"),
    }
    return Supplies(builds, peers, versions, KEPT / "nothing", decoder)
