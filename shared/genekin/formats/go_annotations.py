"""GO annotations: GAF 2.1 and 2.2, NCBI's gene2go, or a table with `gene_id` and `go_id`."""

import re
from pathlib import Path

import polars as pl

from genekin.formats.table import open_table

_GAF = {
    1: "gene_id",
    2: "symbol",
    3: "qualifier",
    4: "go_id",
    6: "evidence",
    10: "synonyms",
    12: "tax_id",
}
_GENE2GO = {0: "tax_id", 1: "gene_id", 2: "go_id", 3: "evidence", 4: "qualifier"}
_OPTIONAL = ("symbol", "synonyms", "qualifier", "evidence", "tax_id")
_TERM = re.compile(r"\w+:\d+")


def read_go_annotations(path: Path) -> pl.DataFrame:
    """Columns `gene_id symbol synonyms go_id evidence tax_id negated`, "" where a format has none.

    `negated` marks the rows that say that a gene does NOT have a term.
    """
    table = open_table(path)
    first = table.header
    is_gaf = len(first) > max(_GAF) and _TERM.fullmatch(first[4])
    if is_gaf or (len(first) > max(_GENE2GO) and first[0].isdecimal()):
        places = _GAF if is_gaf else _GENE2GO
        rows = table.cells(0, list(places)).rename(lambda place: places[int(place)])
    else:
        rows = table.select(["gene_id", "go_id"], _OPTIONAL)
    rows = rows.with_columns(pl.lit("").alias(name) for name in _OPTIONAL if name not in rows)
    return rows.select(
        "gene_id",
        "symbol",
        "synonyms",
        "go_id",
        pl.col("evidence").str.to_uppercase(),
        # In GAF a second taxon is the host or the partner, not the gene's own.
        pl.col("tax_id").str.extract(r"(\d+)").fill_null(""),
        negated=pl.col("qualifier").str.contains(r"(?i)\bNOT\b"),
    )
