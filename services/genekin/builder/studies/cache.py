"""Prepared studies, kept from one build to the next so that only new files are read.

A version's study files are hard links to these, so the cache takes almost no room of its own.
"""

import hashlib
import json
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from google.protobuf.json_format import MessageToDict, ParseDict

from genekin.base.arrays import Ints
from genekin.base.code import code_hash
from genekin.corpus.checksums import find_damage, list_files
from genekin.corpus.folder import Folder
from genekin.v1.corpus_pb2 import StudyInfo

_RECORD = "record.json"


@dataclass(frozen=True)
class PreparedStudy:
    """A study's files, whose rows are places in `gene_ids`."""

    info: StudyInfo
    path: Path
    # Equal for equal genes and values.
    fingerprint: str
    # Of a base's study. The others' are read when needed, since a compendium has thousands.
    stored_ids: list[str] | None = None

    @property
    def gene_ids(self) -> list[str]:
        ids: list[str] = self.stored_ids or Folder(self.path).json("gene_ids")
        return ids

    def install(self, folder: Folder, rows: Ints) -> None:
        own = shutil.ignore_patterns("gene_ids.*")
        shutil.copytree(self.path, folder.path, ignore=own, copy_function=_link)
        (folder.path / "rows.npy").unlink()
        folder.write_array("rows", rows)


@dataclass
class Reading:
    """What came of reading one file, or one set of single-sample files."""

    path: Path
    studies: list[PreparedStudy] = field(default_factory=list)
    # Why studies were left out.
    notes: list[str] = field(default_factory=list)
    # Each file's SHA-256, in order.
    hashes: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, path: Path) -> Self | None:
        """An earlier build's reading, if it is whole."""
        try:
            record = json.loads((path / _RECORD).read_bytes())
        except (OSError, ValueError):
            return None
        if find_damage(path, record["files"], verify=True):
            return None
        studies = [
            PreparedStudy(ParseDict(info, StudyInfo()), path / name, fingerprint)
            for info, name, fingerprint in record["studies"]
        ]
        return cls(path, studies, record["notes"], record["hashes"])

    def save(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        studies = [[MessageToDict(s.info), s.path.name, s.fingerprint] for s in self.studies]
        record = {"studies": studies, "notes": self.notes, "hashes": self.hashes}
        (self.path / _RECORD).write_text(json.dumps(record | {"files": list_files(self.path)}))


def fingerprint(gene_ids: list[str], folder: Folder) -> str:
    digest = hashlib.sha256(json.dumps(gene_ids).encode())
    # A sum over samples ignores their order.
    digest.update(abs(folder.passing_array("codes")).sum(axis=1, dtype="int64").tobytes())
    digest.update(folder.passing_array("medians").tobytes())
    return digest.hexdigest()


def cache_key(files: Iterable[Path], settings: Any) -> str:
    """Changes with any of the files, the settings, or the code that reads and prepares."""
    stats = [(str(path), path.stat()) for path in files]
    stamps = [(name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in stats]
    code = code_hash("base", "formats", "corpus", "builder")
    return hashlib.sha256(json.dumps([code, stamps, settings]).encode()).hexdigest()[:24]


def _link(source: str, target: str) -> None:
    try:
        Path(target).hardlink_to(source)
    except OSError:
        shutil.copyfile(source, target)
