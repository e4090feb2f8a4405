"""Checks that an install and a peer have produced the same files."""

import hashlib
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from figures import CORES

Tree = dict[str, str]

# Every archive has a LICENSE. The peers keep the last; cudaenv keeps all, under licenses/.
NOT_COMPARED = ["LICENSE", "licenses", ".cudaenv"]


def fingerprint(path: Path) -> str:
    if path.is_symlink():
        return f"link to {os.readlink(path)}"
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return f"{'program' if path.stat().st_mode & 0o100 else 'file'} {digest}"


def read_tree(folder: Path) -> Tree:
    paths = [Path(parent, name) for parent, folders, files in os.walk(folder) for name in folders + files]
    paths = [path for path in paths if path.is_symlink() or path.is_file()]
    with ThreadPoolExecutor(CORES) as pool:
        return dict(zip((str(path.relative_to(folder)) for path in paths), pool.map(fingerprint, paths)))


def read_receipt(prefix: Path) -> dict:
    return json.loads((prefix / ".cudaenv/receipt.json").read_text())


def compare(ours: Tree, receipt: dict, theirs: Tree) -> tuple[int, list[str]]:
    """The number of files, and those that differ. What the receipt names as changed is left out."""
    excused = {*NOT_COMPARED, *(change.partition(": ")[0] for change in receipt["changes"])}
    compared = [path for path in ours.keys() | theirs.keys()
                if excused.isdisjoint([path, *map(str, Path(path).parents)])]
    return len(compared), sorted(path for path in compared if ours.get(path) != theirs.get(path))
