"""A build that leaves each costly part until a question needs it, as the bundled corpus' does.

Its sources have to stay as they are, and since its content is not known beforehand, whoever starts
it says what its version is.
"""

from contextvars import Context
from pathlib import Path

from filelock import FileLock

from genekin.base.errors import CorpusError
from genekin.base.progress import Progress
from genekin.builder.build import build_part, parts_of
from genekin.builder.foundation import lay_foundation
from genekin.corpus.checksums import files_under, list_files
from genekin.corpus.contents import Contents
from genekin.corpus.corpus import Corpus
from genekin.corpus.draft import Draft
from genekin.corpus.folder import Folder
from genekin.corpus.manifest import Manifest
from genekin.corpus.publishing import stage
from genekin.v1.corpus_pb2 import CorpusInfo


def start_corpus(manifest: Path, out: Path, version: str, progress: Progress) -> None:
    """Publish the parts that cannot wait, and a list of the others."""
    with stage(out, progress) as staging:
        draft = lay_foundation(Manifest.read(manifest), None, staging, progress)
        deferred = {}
        for part in parts_of(draft):
            if part.prefixes:
                deferred[part.name] = part.prefixes
                part.announce()
            else:
                build_part(part)
        staging.publish(draft.corpus.info, version, deferred)


def add_part(manifest: Path, contents: Contents, name: str, progress: Progress) -> None:
    """Build a deferred part, unless another thread or process has meanwhile.

    Each part has a lock of its own, and reads only earlier parts, so no two builds can deadlock.
    """
    record = contents.record_path(name)
    try:
        with FileLock(record.with_suffix(".lock")):
            if not record.exists():
                # In a context of its own, so that a caller who leaves does not waste the work.
                Context().run(_add_part, Manifest.read(manifest), contents, name, progress)
    except OSError as error:
        raise CorpusError(f"Cannot add to the corpus at {contents.root}: {error}.") from error


def _add_part(manifest: Manifest, contents: Contents, name: str, progress: Progress) -> None:
    root, prefixes = contents.root, contents.index.deferred[name]
    # What a killed build left.
    for path in files_under(root, prefixes).values():
        path.unlink()
    info = CorpusInfo()
    info.CopyFrom(contents.index.info)
    reports = {"": info.notes} | {species.name: species.notes for species in info.species}
    for notes in reports.values():
        notes.clear()
    draft = Draft(manifest, Corpus(Folder(root, contents, unfinished=prefixes), info), progress)
    build_part(next(part for part in parts_of(draft) if part.name == name))
    reported = {owner: list(notes) for owner, notes in reports.items()}
    contents.record(name, list_files(root, prefixes), reported)
