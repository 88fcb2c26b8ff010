"""The studies of a species: read a few at a time, prepared, and each used once."""

import re
import shutil
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from genekin.base.kernels import thread_count
from genekin.base.progress import Progress
from genekin.builder.catalogue import Catalogue
from genekin.builder.matching import match_genes
from genekin.builder.preparation import UnusableStudyError, prepare
from genekin.builder.study_cache import PreparedStudy, Reading, cache_key
from genekin.corpus.folder import Folder
from genekin.corpus.manifest import SpeciesEntry, StudyEntry
from genekin.corpus.versions import sha256
from genekin.formats.expression import read_expression
from genekin.formats.matrix import Matrix

# Each reader holds a whole study in memory.
_READERS = 4
_EXTENSIONS = re.compile(
    r"(_series_matrix)?(\.(gz|tsv|csv|txt|tab|xlsx?|ods|parquet|soft|pcl|gct|h5|h5ad))+$", re.I
)


@dataclass
class SpeciesStudies:
    studies: list[PreparedStudy] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    hashes: dict[Path, str] = field(default_factory=dict)
    cache_keys: set[str] = field(default_factory=set)


def read_studies(
    species: SpeciesEntry, catalogue: Catalogue, cache: Path, progress: Progress
) -> SpeciesStudies:
    """Prepare every study into `cache`, unless it is there already."""
    jobs = {}
    found = SpeciesStudies()
    for entry in (part for whole in species.studies for part in _split(whole)):
        files = [*entry.files(), *filter(None, [species.genes])]
        settings = entry.model_dump(mode="json", exclude={"name", "title", "tags"})
        key = cache_key(files, [catalogue.species, species.taxon, settings])
        if key in jobs:
            found.notes.append(f"{entry.path[0].name} is listed twice, and is used once.")
        jobs.setdefault(key, entry)

    def read(key: str) -> Reading:
        return Reading.load(cache / key) or _read(jobs[key], catalogue, cache / key, progress)

    pool = ThreadPoolExecutor(min(_READERS, thread_count()))
    try:
        for entry, reading in zip(jobs.values(), pool.map(read, jobs), strict=True):
            found.hashes |= zip(entry.path, reading.hashes, strict=True)
            found.notes += reading.notes
            for study in reading.studies:
                _add(study, entry, found)
    finally:
        pool.shutdown(cancel_futures=True)
    found.cache_keys = set(jobs)
    return found


def study_name(path: Path) -> str:
    return _EXTENSIONS.sub("", path.name) or path.name


def _split(entry: StudyEntry) -> Iterator[StudyEntry]:
    """One entry for each file."""
    for path in entry.path:
        name = entry.name if len(entry.path) == 1 else ""
        yield entry.model_copy(update={"path": [path], "name": name})


def _read(entry: StudyEntry, catalogue: Catalogue, path: Path, progress: Progress) -> Reading:
    progress(f"Reading {catalogue.species}: {entry.path[0].name}")
    shutil.rmtree(path, ignore_errors=True)
    reading = Reading(path)
    for number, matrix in enumerate(_matrices(entry)):
        matrix.kind = entry.values or matrix.kind
        folder = Folder(path / str(number))
        try:
            info, gene_ids = prepare(*match_genes(matrix, entry, catalogue), catalogue, folder)
        except UnusableStudyError as reason:
            reading.notes.append(f"Skipped {matrix.name or matrix.source}: {reason}.")
            continue
        info.name = matrix.name
        reading.studies.append(PreparedStudy.of(info, gene_ids, folder))
    reading.hashes = list(map(sha256, entry.path))
    reading.save()
    return reading


def _matrices(entry: StudyEntry) -> Iterator[Matrix]:
    yield from read_expression(entry.path[0], sheet=entry.sheet)


def _add(study: PreparedStudy, entry: StudyEntry, found: SpeciesStudies) -> None:
    info = study.info
    info.name = info.name or entry.name or study_name(entry.path[0])
    info.title = entry.title or info.title
    info.tags.extend(entry.tags)
    for other in found.studies:
        if other.fingerprint == study.fingerprint:
            found.notes.append(f"Skipped {info.name}: it is the same study as {other.info.name}.")
            return
    taken = Counter(other.info.name.lower() for other in found.studies)
    name, number = info.name, 1
    while info.name.lower() in taken:
        number += 1
        info.name = f"{name}-{number}"
    found.studies.append(study)
