"""The versions in a corpus folder, and how one is opened.

CURRENT names the folder under versions/ that readers open. Each version's index holds the format,
the corpus' description, and the size and hash of every other file.
"""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from google.protobuf.json_format import ParseDict, ParseError

from genekin.base.errors import CorpusError
from genekin.corpus.corpus import Corpus
from genekin.corpus.folder import REBUILD
from genekin.v1.corpus_pb2 import CorpusInfo

FORMAT = 1
CURRENT, VERSIONS, INDEX = "CURRENT", "versions", "corpus.json"
# Written first, so that even a build that was killed leaves a folder that the next may use.
MARKER = "GENEKIN_CORPUS"


def open_corpus(path: Path | str, *, verify: bool = False) -> Corpus:
    """Open a corpus folder's current version, or one version's own folder.

    Every file must have its size; with `verify`, its hash too, which takes a read of them all.
    """
    folder = _version_folder(Path(path).expanduser().absolute())
    try:
        index = json.loads((folder / INDEX).read_bytes())
        if index["format"] != FORMAT:
            raise CorpusError(
                f"The corpus at {path} has format {index['format']}, and this release of genekin "
                f"reads format {FORMAT}. {REBUILD}"
            )
        info = ParseDict(index["info"], CorpusInfo())
        damage = find_damage(folder, index["files"], verify=verify)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, ParseError):
        damage = f"cannot read {INDEX}"
    if damage:
        raise CorpusError(f"The corpus at {path} is damaged: {damage}. {REBUILD}")
    return Corpus(folder, info)


def current_version(path: Path) -> str:
    """The version that CURRENT names, or "" if it names none."""
    try:
        version = (path / CURRENT).read_text().strip()
    except (OSError, ValueError):
        return ""
    return version if version.isalnum() else ""


def list_files(folder: Path) -> dict[str, Any]:
    """The size and hash of each file, by its path within `folder`."""
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {
        name: [path.stat().st_size, sha256(path)]
        for name, path in sorted(files.items())
        if path.is_file()
    }


def find_damage(folder: Path, files: dict[str, Any], *, verify: bool) -> str:
    """The first way in which the folder differs from its `list_files`, or ""."""
    for name, (size, digest) in files.items():
        try:
            found = os.stat(f"{folder}/{name}").st_size  # noqa: PTH116  # a tenth of Path's time
        except OSError:
            return f"{name} is missing"
        if found != size:
            return f"{name} has {found:,} bytes, not {size:,}"
        if verify and sha256(folder / name) != digest:
            return f"{name} has changed"
    return ""


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _version_folder(path: Path) -> Path:
    build = "`genekin corpus build MANIFEST --out DIR`"
    if not os.access(path, os.F_OK):
        raise CorpusError(f"There is no corpus at {path}. Check the path, or make one: {build}.")
    if not path.is_dir():
        raise CorpusError(f"{path} is a file. A corpus is a folder, made by {build}.")
    if not os.access(path, os.R_OK | os.X_OK):
        raise CorpusError(f"Cannot read the corpus at {path}. Check its permissions.")
    if (path / INDEX).exists():
        return path
    if version := current_version(path):
        return path / VERSIONS / version
    if (path / MARKER).exists():
        raise CorpusError(
            f"The corpus at {path} is unfinished or damaged: {CURRENT} names no version. {REBUILD}"
        )
    raise CorpusError(f"{path} is not a corpus. Check the path, or make one: {build}.")
