"""BLAST and DIAMOND tabular output (format 6 or 7)."""

from pathlib import Path

import polars as pl

from genekin.base.errors import InputError
from genekin.formats.layout import is_number
from genekin.formats.numbers import to_numbers
from genekin.formats.table import Table, open_table

_BITS = 11


def is_blast(table: Table) -> bool:
    rows = [row for row in table.head[1:] or table.head if not row[0].startswith("#")]
    return any(len(row) > _BITS and all(map(is_number, row[2 : _BITS + 1])) for row in rows[:2])


def read_blast(path: Path) -> pl.DataFrame:
    return blast_hits(open_table(path))


def blast_hits(table: Table) -> pl.DataFrame:
    """Each alignment's query, subject, evalue and bits."""
    if not is_blast(table):
        raise InputError(
            f"{table.name} is not BLAST tabular output. "
            "Make it with `-outfmt 6` and the twelve default columns."
        )
    skip = 0 if is_number(table.header[_BITS]) else 1
    cells = table.by_position({"query": 0, "subject": 1, "evalue": 10, "bits": _BITS}, skip)
    cells = cells.filter(~pl.col("query").str.starts_with("#"), pl.col("subject") != "")
    hits = cells.with_columns(to_numbers(cells.select("evalue", "bits"), table.name))
    for query, subject, *_ in hits.filter(pl.any_horizontal(pl.all().is_null())).head(1).rows():
        raise InputError(
            f"In {table.name}, the hit of {query:.80} on {subject:.80} lacks its E-value or bit "
            "score. Check that the file is complete."
        )
    return hits
