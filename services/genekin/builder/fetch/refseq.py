"""The files of a species' RefSeq assembly."""

from collections.abc import Iterator
from pathlib import Path

from genekin.builder.fetch.downloads import Download
from genekin.builder.fetch.organisms import Organism
from genekin.builder.source_files import tab_rows

GENOME, FEATURE_TABLE = "genomic.fna.gz", "feature_table.txt.gz"
_GENOMES = "https://ftp.ncbi.nlm.nih.gov/genomes/all"


def download(organism: Organism, kind: str) -> Download:
    assembly = organism.refseq
    shelf = f"{assembly[:3]}/{assembly[4:7]}/{assembly[7:10]}/{assembly[10:13]}/{assembly}"
    return Download(f"{_GENOMES}/{shelf}/{assembly}_{kind}", f"{organism.name}/{assembly}_{kind}")


def genes(feature_table: Path) -> Iterator[dict[str, str]]:
    """Each gene's cells by column. Its `start` and `end` count from 1, and include both."""
    rows = tab_rows(feature_table)
    header = [column.removeprefix("# ") for column in next(rows, [])]
    return (dict(zip(header, row, strict=False)) for row in rows if row[0] == "gene")
