"""GO annotations: GAF 2.1 and 2.2, NCBI's gene2go, or a table with `gene_id` and `go_id`."""

import re
from pathlib import Path

import polars as pl

from genekin.formats.table import open_table

_GAF = {"gene_id": 1, "symbol": 2, "qualifier": 3, "go_id": 4, "evidence": 6, "synonyms": 10}
_GAF_TAXON = 12
_GENE2GO = {"tax_id": 0, "gene_id": 1, "go_id": 2, "evidence": 3, "qualifier": 4}
_OPTIONAL = ("symbol", "synonyms", "qualifier", "evidence", "tax_id")
_TERM = re.compile(r"\w+:\d+")


def read_go_annotations(path: Path) -> pl.DataFrame:
    """Columns `gene_id symbol synonyms go_id evidence tax_id negated`, "" where a format has none.

    `negated` marks the rows that say that a gene does NOT have a term.
    """
    table = open_table(path)
    first = table.header
    if len(first) > _GAF_TAXON and _TERM.fullmatch(first[_GAF["go_id"]]):
        rows = table.by_position({**_GAF, "tax_id": _GAF_TAXON})
    elif len(first) >= len(_GENE2GO) and first[0].isdecimal():
        rows = table.by_position(_GENE2GO)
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
