"""Expression studies from GEO: a species' curated data sets, or single accessions."""

import re
from functools import partial
from pathlib import Path

import requests

from genekin.base.errors import InputError
from genekin.builder.fetch.downloads import Download
from genekin.builder.fetch.eutils import GeoRecord
from genekin.builder.fetch.family import PLATFORM_BYTES, get_platform
from genekin.builder.fetch.organisms import ORGANISMS, Organism, organism_of
from genekin.builder.fetch.task import Site, Task
from genekin.builder.fetch.web import AbsentError, BadReplyError

ACCESSION = re.compile(r"(GDS|GSE)([1-9]\d{0,7})", re.IGNORECASE)
# With fewer, correlations within the study are mostly noise.
FEWEST_SAMPLES = 8

_FILES = "https://ftp.ncbi.nlm.nih.gov/geo"
_FOLDERS = {"GDS": "datasets", "GSE": "series", "GPL": "platforms"}
# E-utilities number all three kinds of record in one sequence.
_FIRST_ID = {"GDS": 0, "GPL": 100_000_000, "GSE": 200_000_000}


def folder_url(accession: str) -> str:
    """GEO shelves records by the thousand: GDS507 is in GDSnnn, and GSE2193 in GSE2nnn."""
    kind, number = accession[:3], accession[3:]
    return f"{_FILES}/{_FOLDERS[kind]}/{kind}{number[:-3]}nnn/{accession}"


def data_sets(site: Site, organism: Organism, most: int | None) -> list[Task]:
    """The species' expression data sets that have the most samples."""
    ids = site.eutils.search_geo(f'"{organism.binomial}"[ORGN] AND gds[ETYP]')
    records = [
        record
        for record in site.eutils.geo_records(ids)
        if record.kind.startswith("Expression profiling")
        and organism_of(record.taxon) is organism
        and record.samples >= FEWEST_SAMPLES
    ]
    records.sort(key=lambda record: (-record.samples, record.accession))
    return [_data_set(site, organism, record.accession, named=False) for record in records[:most]]


def accession_tasks(site: Site, accession: str) -> list[Task]:
    """A data set is one study; a series is one for each of its platforms."""
    record = _record(site, accession)
    if accession.startswith("GDS"):
        return [_data_set(site, _organism(accession, record), accession, named=True)]
    if all("sequencing" in kind for kind in record.kind.split(";")):
        raise InputError(
            f"{accession} is a sequencing series, whose matrix in GEO holds no values. Download "
            "its count table from the series' page, and add that to the manifest's `studies`."
        )
    tasks = []
    for file, own_platform in _matrices(site, accession):
        platform = own_platform or "GPL" + re.sub(r"\D.*", "", record.platform)
        # In a series of several species, only the platform tells whose matrix this is.
        organism = organism_of(record.taxon) or _organism(accession, _record(site, platform))
        tasks.append(_series(site, organism, accession, file, platform))
    return tasks


def _data_set(site: Site, organism: Organism, accession: str, *, named: bool) -> Task:
    """One that the user did not name may turn out to be unusable without stopping the build."""
    if not ACCESSION.fullmatch(accession):  # it is about to name a file
        raise AbsentError(f"GEO lists a data set as {accession[:40]!r}, which is no accession.")
    file = f"{accession}.soft.gz"
    download = Download(f"{folder_url(accession)}/soft/{file}", f"{organism.name}/geo/{file}")
    finish = partial(site.manifest.add_study, organism.name, skip_unusable=not named)
    return Task(organism.name, "GEO studies", [download], finish)


def _series(site: Site, organism: Organism, accession: str, file: str, platform: str) -> Task:
    """With GEO's own annotation of the platform if it has made one, else with the submitter's."""

    def finish(matrix: Path, annotation: Path | None = None) -> None:
        probes = annotation or get_platform(site.downloads, submitted, platform)
        site.manifest.add_study(organism.name, matrix, platform=probes)

    series, annot = folder_url(accession), f"{platform}.annot.gz"
    matrix = Download(f"{series}/matrix/{file}", f"{organism.name}/geo/{file}")
    annotation = Download(f"{folder_url(platform)}/annot/{annot}", f"platforms/{annot}")
    submitted = Download(
        f"{series}/soft/{accession}_family.soft.gz", f"platforms/{platform}.{accession}.soft.gz"
    )
    try:
        site.downloads.size(annotation)
    except AbsentError:
        family = site.downloads.size(submitted)
        estimate = PLATFORM_BYTES if family is None else min(family, PLATFORM_BYTES)
        return Task(organism.name, "GEO studies", [matrix], finish, estimate)
    return Task(organism.name, "GEO studies", [matrix, annotation], finish)


def _matrices(site: Site, accession: str) -> list[tuple[str, str]]:
    """The series' matrix files, each with its platform if the series has several."""

    def read(listing: requests.Response) -> list[tuple[str, str]]:
        pattern = rf"({accession}(?:-(GPL\d+))?_series_matrix\.txt\.gz)"
        if not (found := sorted(set(re.findall(pattern, listing.text)))):
            raise BadReplyError("the folder's listing names no matrix")
        return found

    return site.downloads.web.ask("GET", f"{folder_url(accession)}/matrix/", read)


def _record(site: Site, accession: str) -> GeoRecord:
    uid = _FIRST_ID[accession[:3]] + int(accession[3:])
    for record in site.eutils.geo_records([str(uid)]):
        return record
    raise InputError(f"GEO has no public record {accession}. Check the accession.")


def _organism(accession: str, record: GeoRecord) -> Organism:
    if organism := organism_of(record.taxon):
        return organism
    raise InputError(
        f"{accession} is of {record.taxon}, but fetch knows only {', '.join(ORGANISMS)}. "
        "Download it from GEO, then use `genekin corpus init`."
    )
