"""The studies of a species: read a few at a time, prepared, and each used once."""

import os
import shutil
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from genekin.base.errors import InputError
from genekin.base.kernels import thread_count
from genekin.base.progress import Progress
from genekin.base.wording import examples
from genekin.builder.catalogue import Catalogue
from genekin.builder.studies.cache import PreparedStudy, Reading, cache_key, fingerprint
from genekin.builder.studies.matching import match_genes, orient
from genekin.builder.studies.preparation import UnusableStudyError, drop_empty_samples, prepare
from genekin.corpus.checksums import sha256
from genekin.corpus.folder import Folder
from genekin.corpus.manifest import SpeciesEntry, StudyEntry
from genekin.formats.studies.expression import (
    holds_one_sample,
    join_samples,
    read_expression,
    study_name,
)
from genekin.formats.studies.geo import read_platform
from genekin.formats.studies.matrix import Matrix
from genekin.formats.studies.samples import choose_samples
from genekin.formats.table import open_table

# Each reader holds a whole study in memory.
_READERS = 4
_NOTES = 200
# Keys that say what a study is, and not how to read it.
_LABELS = {"name", "title", "tags", "source", "link"}


@dataclass
class SpeciesStudies:
    studies: list[PreparedStudy] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    hashes: dict[Path, str] = field(default_factory=dict)
    cache_keys: set[str] = field(default_factory=set)


def read_studies(
    species: SpeciesEntry,
    catalogue: Catalogue,
    cache: Path,
    progress: Progress,
    stored: Iterable[PreparedStudy] = (),
) -> SpeciesStudies:
    """Prepare every study into `cache`, unless it is there already. A base's come first."""
    jobs: dict[str, StudyEntry] = {}
    found = SpeciesStudies(list(stored))
    for entry in (part for whole in species.studies for part in _split(whole)):
        files = [*entry.files(), *filter(None, [species.genes])]
        settings = entry.model_dump(mode="json", exclude=_LABELS)
        key = cache_key(files, [catalogue.species, catalogue.origin, species.taxon, settings])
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
                study.info.name = study.info.name or entry.name
                study.info.title = entry.title or study.info.title
                study.info.tags.extend(entry.tags)
                study.info.assay = entry.assay
                study.info.file = entry.path[0].name
                study.info.source, study.info.link = entry.source, entry.link
            found.studies += reading.studies
    finally:
        pool.shutdown(cancel_futures=True)
    found.studies = _use_once(found.studies, found.notes)
    if more := len(found.notes[_NOTES:]):
        found.notes[_NOTES:] = [f"Skipped {more:,} more studies."]
    found.cache_keys = set(jobs)
    return found


def _split(entry: StudyEntry) -> Iterator[StudyEntry]:
    """One entry for each file, except that files of one sample each stay together."""
    single = [
        path for path in entry.path if len(entry.path) > 1 and holds_one_sample(path, entry.columns)
    ]
    parts = [[path] for path in entry.path if path not in single] + [single] * bool(single)
    for paths in parts:
        name = study_name(paths[0]) if len(paths) == 1 else Path(os.path.commonpath(paths)).name
        name = entry.name if entry.name and len(parts) == 1 else name
        yield entry.model_copy(update={"path": paths, "name": name})


def _read(entry: StudyEntry, catalogue: Catalogue, path: Path, progress: Progress) -> Reading:
    shutil.rmtree(path, ignore_errors=True)
    reading = Reading(path)
    progress(f"Reading {catalogue.species}: {entry.name}")
    with _skipping(InputError if entry.skip_unusable else (), entry.name, reading):
        for number, matrix in enumerate(_matrices(entry)):
            if matrix.name:
                progress(f"Reading {catalogue.species}: {matrix.name}")
            with _skipping(UnusableStudyError, matrix.name or entry.name, reading):
                folder = Folder(path / str(number))
                reading.studies.append(_prepare(matrix, entry, catalogue, folder))
    reading.hashes = list(map(sha256, entry.path))
    reading.save()
    return reading


@contextmanager
def _skipping(errors: type[Exception] | tuple[()], name: str, reading: Reading) -> Iterator[None]:
    try:
        yield
    except errors as reason:
        reading.notes.append(f"Skipped {name}: {str(reason).removesuffix('.')}.")


def _prepare(
    matrix: Matrix, entry: StudyEntry, catalogue: Catalogue, folder: Folder
) -> PreparedStudy:
    platform = read_platform(entry.platform) if entry.platform else {}
    matrix = orient(matrix, entry, platform, catalogue)
    choose_samples(matrix)
    matrix.kind = entry.values or matrix.kind
    drop_empty_samples(matrix)
    genes = match_genes(matrix, entry, platform, catalogue)
    if entry.samples:
        _title_samples(matrix, entry.samples)
    info, gene_ids = prepare(matrix, genes, entry, catalogue, folder)
    info.name = matrix.name
    folder.write_json("gene_ids", gene_ids)
    return PreparedStudy(info, folder.path, fingerprint(gene_ids, folder))


def _matrices(entry: StudyEntry) -> Iterable[Matrix]:
    if len(entry.path) > 1:
        return [join_samples(entry.path, entry.columns)]
    options = entry.model_dump(include={"sheet", "pool_by", "layer", "series", "columns"})
    return read_expression(entry.path[0], **options)


def _title_samples(matrix: Matrix, path: Path) -> None:
    """From the column `title`, or else from all the columns but the samples' own."""
    table = open_table(path)
    cells = table.cells(0)
    names = max(cells, key=lambda column: column.is_in(matrix.samples).sum())
    place = table.find("title")
    words = cells.drop(names.name) if place is None else cells.select(str(place))
    titles = dict(zip(names, (", ".join(filter(None, row)) for row in words.rows()), strict=False))
    untitled = [name for name in matrix.samples if not titles.get(name)]
    if len(untitled) == len(matrix.samples):
        raise InputError(
            f"{path.name} has no title for any sample of {matrix.source} ({examples(untitled, 3)})."
            " It needs a column of those names and a column `title`."
        )
    if untitled:
        matrix.notes.append(f"{path.name} has no title for {examples(untitled)}.")
    matrix.sample_titles |= titles


def _use_once(studies: Iterable[PreparedStudy], notes: list[str]) -> list[PreparedStudy]:
    """Each study once, under a name of its own."""
    used: dict[str, PreparedStudy] = {}
    taken = set()
    for study in studies:
        name = study.info.name
        if (first := used.setdefault(study.fingerprint, study)) is not study:
            notes.append(f"Skipped {name}: it is the same study as {first.info.name}.")
            continue
        spellings = chain([name], (f"{name}-{number}" for number in count(2)))
        study.info.name = next(free for free in spellings if free.lower() not in taken)
        taken.add(study.info.name.lower())
    return list(used.values())
