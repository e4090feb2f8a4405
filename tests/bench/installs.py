"""Installs of real archives from nginx on loopback."""

import json
import os
import re
import shutil
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import trees
from figures import CORES, Results
from managers import PLATFORM, cudaenv_home, ours, root_of
from workbench import Failure, Home, Server, Workbench

CURL = "`curl | tar xJ`"
NVIDIA = "NVIDIA's `parse_redist.py`"
DECODE = "xz alone"
LIMITED_RATE = 20_000_000
# NVIDIA's script keeps the archives, and has a second copy of each one's files for a while.
DISK_PER_BYTE = 6

# A release whose archives are smaller than this has stand-ins for its libraries.
WITH_LIBRARIES = 300_000_000


@dataclass
class Job:
    """A release of one mirror, cut down to the components that cudaenv chooses."""

    mirror: Path
    words: list[str]
    manifest: dict

    @property
    def paths(self) -> list[str]:
        return [f"cuda/redist/{entry[PLATFORM]['relative_path']}" for entry in self.manifest.values()]

    @property
    def size(self) -> int:
        return sum(int(entry[PLATFORM]["size"]) for entry in self.manifest.values())

    @property
    def title(self) -> str:
        return f"Install {self.words[0]}, {self.words[-1]} profile, {self.size / 1e6:,.0f} MB"


def find_job(bench: Workbench, release: str, profile: str) -> Job:
    """From the mirror that has the most of it."""
    home = cudaenv_home(bench, bench.supplies.best)
    words = [release, "--profile", profile]
    jobs = []
    for mirror in bench.options.mirrors:
        if (path := mirror / f"cuda/redist/redistrib_{release}.json").exists():
            home.env["CUDAENV_MIRROR"] = str(mirror)
            chosen = home.run("cudaenv", "install", "--dry-run", *words).split()
            manifest = json.loads(path.read_text())
            jobs.append(Job(mirror, words, {name: manifest[name] for name in manifest if name in chosen}))
    if not jobs:
        raise Failure(f"no mirror has CUDA {release}")
    return max(jobs, key=lambda job: job.size)


def check_space(bench: Workbench, job: Job) -> None:
    if shutil.disk_usage(bench.folder).free < job.size * DISK_PER_BYTE:
        raise Failure(f"{bench.folder.parent} needs {job.size * DISK_PER_BYTE / 1e9:.0f} GB free")


def settle(archives: list[Path]) -> None:
    """No run pays for an earlier one's writes, or for the mirror's disk."""
    os.sync()
    with open(os.devnull, "wb") as nowhere:
        for archive in archives:
            with archive.open("rb") as file:
                shutil.copyfileobj(file, nowhere)


Outcome = tuple[Home, Path, float, int]  # the home, the tree in it, seconds and peak bytes


def by_cudaenv(bench: Workbench, server: Server, job: Job, build: str) -> Outcome:
    home = cudaenv_home(bench, build)
    home.env["CUDAENV_MIRROR"] = server.url
    tree = root_of(home) / "versions" / job.words[0]
    return home, tree, *home.time_install(*job.words)


def by_curl(bench: Workbench, server: Server, job: Job) -> Outcome:
    home = bench.new_home()
    loop = 'for url; do curl -fsS "$url" | tar xJ --strip-components=1; done'
    urls = [f"{server.url}/{path}" for path in job.paths]
    return home, home.path, *home.time_once("bash", "-eo", "pipefail", "-c", loop, "bash", *urls)


def by_nvidia(bench: Workbench, server: Server, job: Job) -> Outcome:
    """With --url, the script asks only for the manifest and for paths beside it."""
    home = bench.new_home()
    (server.folder / "chosen.json").write_text(json.dumps(job.manifest))
    system, machine = PLATFORM.split("-")
    return home, home.path / "flat" / PLATFORM, *home.time_once(
        sys.executable, bench.options.nvidia_script, "--url", f"{server.url}/cuda/redist/chosen.json",
        "--os", system, "--arch", machine)


def race(bench: Workbench, results: Results, job: Job, rate: int,
         peers: dict[str, Callable[[Workbench, Server, Job], Outcome]]) -> None:
    work = f"Install {job.words[0]} at {rate / 1e6:.0f} MB/s a connection" if rate else job.title
    entrants = {ours(build): lambda *where, build=build: by_cudaenv(*where, build)
                for build in bench.supplies.builds} | peers
    first = None
    check_space(bench, job)
    with bench.serve(job.mirror, rate) as server:
        for who in [*entrants] * bench.options.installs:
            settle([job.mirror / path for path in job.paths])
            home, folder, seconds, peak = entrants[who](bench, server, job)
            tree = trees.read_tree(folder)
            first = first or (tree, trees.read_receipt(folder))
            count, different = trees.compare(*first, tree)
            results.add(work, who, seconds, peak, f"{count - len(different):,} of {count:,} files alike")
            if different:
                bench.faults.append(f"{who} produced other files: {' '.join(different[:10])}")
            shutil.rmtree(home.path)


def time_decoding(bench: Workbench, results: Results, job: Job) -> None:
    """As many at once as there are cores, which is how an install runs them."""
    home = bench.new_home()
    archives = sorted((job.mirror / path for path in job.paths), key=os.path.getsize, reverse=True)
    with ThreadPoolExecutor(CORES) as pool:
        times = pool.map(lambda archive: home.time_once(bench.supplies.decoder, archive), archives)
        for archive, (seconds, peak) in zip(archives, times):
            results.add(archive.parents[1].name, DECODE, seconds, peak,
                        f"{archive.stat().st_size / 1e6:,.1f} MB")


def unlimited(bench: Workbench, results: Results) -> None:
    job = find_job(bench, bench.options.release, bench.options.profile)
    race(bench, results, job, 0,
         {CURL: by_curl} | ({NVIDIA: by_nvidia} if bench.options.nvidia_script else {}))
    time_decoding(bench, results, job)


def limited(bench: Workbench, results: Results) -> None:
    job = find_job(bench, bench.options.release, bench.options.profile)
    race(bench, results, job, LIMITED_RATE, {CURL: by_curl})


def releases_of(mirror: Path, product: str) -> list[str]:
    names = (path.name for path in mirror.glob(f"{product}/redist/redistrib_*.json"))
    return sorted(re.search(r"_(.*)\.json", name)[1] for name in names)


def life_of(bench: Workbench, results: Results, job: Job) -> None:
    """Times a toolkit from its install to its removal."""
    release, who = job.words[0], ours(bench.supplies.best)
    with bench.serve(job.mirror) as server:
        settle([job.mirror / path for path in job.paths])
        home, _, seconds, peak = by_cudaenv(bench, server, job, bench.supplies.best)
        results.add(job.title, who, seconds, peak)
        home.write(".cuda-version", release)
        for command in ("install", "verify", "doctor", f"uninstall {release}"):
            results.add(f"Then `{command.split()[0]}` ({release}, {job.words[-1]})", who,
                        *home.time_once("cudaenv", *command.split()))


def time_cudnn(bench: Workbench, results: Results, mirror: Path, cudnn: str) -> None:
    """Beside the smallest toolkit, which is installed first."""
    release, build = bench.options.release, bench.supplies.best
    with bench.serve(mirror) as server:
        home, *_ = by_cudaenv(bench, server, Job(mirror, [release, "--profile", "compiler"], {}), build)
        manifest = json.loads((mirror / f"cudnn/redist/redistrib_{cudnn}.json").read_text())
        variant = manifest["cudnn"][PLATFORM]["cuda" + release.split(".")[0]]
        archive = mirror / "cudnn/redist" / variant["relative_path"]
        settle([archive])
        home.write(".cuda-version", f"{release} profile=compiler cudnn={cudnn}")
        results.add(f"Install cuDNN {cudnn}, {archive.stat().st_size / 1e6:,.0f} MB", ours(build),
                    *home.time_install())


def others(bench: Workbench, results: Results) -> None:
    main, mirrors = bench.options.release, bench.options.mirrors
    rest = {release for mirror in mirrors for release in releases_of(mirror, "cuda")} - {main}
    jobs = [find_job(bench, release, bench.options.profile) for release in sorted(rest)]
    jobs = [find_job(bench, main, "compiler"), *(job for job in jobs if job.size > WITH_LIBRARIES)]
    for _ in range(bench.options.installs):
        for job in jobs:
            life_of(bench, results, job)
        for cudnn in releases_of(jobs[0].mirror, "cudnn")[-1:]:
            time_cudnn(bench, results, jobs[0].mirror, cudnn)
