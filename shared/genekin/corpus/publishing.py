"""How a build becomes a corpus folder's current version, all at once or not at all."""

import hashlib
import json
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from genekin.base.errors import CorpusError, InputError
from genekin.base.progress import Progress
from genekin.corpus.checksums import find_damage, list_files
from genekin.corpus.contents import forget_damaged_parts
from genekin.corpus.index import FORMAT, INDEX, Deferred, Index, flush, replace_text
from genekin.corpus.leases import delete_unused
from genekin.corpus.versions import (
    CURRENT,
    MARKER,
    VERSIONS,
    PublishedCorpus,
    current_version,
    open_corpus,
)
from genekin.v1.corpus_pb2 import CorpusInfo

# What file systems leave in a folder that is otherwise empty.
_HARMLESS = {"lost+found", ".DS_Store"}


class Staging:
    """A corpus folder that one build has to itself."""

    def __init__(self, out: Path) -> None:
        self.out = out
        # Where the new version is written.
        self.path = out / "staging"
        # What one build may leave for the next.
        self.cache = out / "cache"
        # For what the build needs only while it runs.
        self.scratch = out / "scratch"

    def clear(self) -> None:
        for folder in (self.path, self.scratch):
            shutil.rmtree(folder, ignore_errors=True)

    def publish(
        self, info: CorpusInfo, version: str = "", deferred: Deferred | None = None
    ) -> PublishedCorpus:
        """The version is a hash of the content, unless parts are `deferred` and one is given."""
        files = list_files(self.path)
        info.version = version or content_hash(info, files)
        folder = self.out / VERSIONS / info.version
        # Readers may have an equal version open, so only its damaged files are replaced.
        for name, listed in files.items():
            if find_damage(folder, {name: listed}, verify=True):
                # A corpus that defers parts has its sources at hand, and mends itself.
                if not deferred:
                    flush(self.path / name)
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (self.path / name).replace(folder / name)
        forget_damaged_parts(folder)
        replace_text(folder / INDEX, Index(info, files, deferred or {}).text())
        previous = current_version(self.out)
        if previous != info.version:
            replace_text(self.out / CURRENT, f"{info.version}\n")
            # The version before stays too, to go back to, and for readers on other machines.
            for older in folder.parent.iterdir():
                if older.name not in (info.version, previous):
                    delete_unused(older)
        return open_corpus(self.out)


@contextmanager
def stage(out: Path, progress: Progress) -> Iterator[Staging]:
    """Claim `out` for one build, after any other that is running there."""
    staging = Staging(out.expanduser().absolute())
    try:
        _claim(staging.out)
        lock = FileLock(staging.out / "build.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            progress("Waiting for another build of this corpus")
            lock.acquire()
        try:
            staging.clear()
            staging.path.mkdir()
            yield staging
        finally:
            staging.clear()
            lock.release()
    except OSError as error:
        raise CorpusError(f"Cannot build the corpus at {out}: {error}.") from error


def keep_only(folder: Path, names: Collection[str]) -> None:
    """Delete the other subfolders."""
    for path in folder.glob("*"):
        if path.name not in names:
            shutil.rmtree(path, ignore_errors=True)


def _claim(out: Path) -> None:
    foreign = out.exists() and (not out.is_dir() or {p.name for p in out.iterdir()} - _HARMLESS)
    if foreign and not (out / MARKER).is_file():
        raise InputError(
            f"{out} is not a corpus folder, and a build replaces nothing else. "
            "Choose a new or empty folder."
        )
    out.mkdir(parents=True, exist_ok=True)
    (out / MARKER).write_text("`genekin corpus build` owns this folder and deletes from it.\n")


def content_hash(info: CorpusInfo, files: object) -> str:
    """Equal data gives an equal version, however its files were saved."""
    species = [
        [
            one.name,
            one.taxon,
            [[s.name, s.title, list(s.tags), s.values, s.assay] for s in one.studies],
            [network.name for network in one.networks],
        ]
        for one in info.species
    ]
    described = json.dumps([FORMAT, info.name, species, files], sort_keys=True)
    return hashlib.sha256(described.encode()).hexdigest()[:16]
