"""Which gene a name means. Queries, study rows and annotation files all resolve here."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from genekin.base.arrays import Ints
from genekin.corpus.folder import Folder
from genekin.corpus.genes import GeneRecord

# In order of precedence.
KINDS = ("gene_id", "symbol", "other_id", "alias")
GENE_ID, SYMBOL, OTHER_ID, ALIAS = range(len(KINDS))
UNKNOWN, AMBIGUOUS = -1, -2

# What files add to an id: a spreadsheet's ".0", a version or isoform, a database's prefix.
_DECORATED = re.compile(
    r"(\d+)\.0+"
    r"|((?:ENS[A-Z]*\d{6,}|[NX][MRP]_\d+|AT[1-5CM]G\d{5}))\.\d+(?:_PAR_Y)?"
    r"|([OPQ]\d[A-Z\d]{3}\d)-\d+"
    r"|(?:GeneID|NCBIGene|Entrez|Ensembl|UniProt(?:KB)?|FB|WB|SGD|TAIR|gene):(.+)",
    re.IGNORECASE,
)


class Match(NamedTuple):
    # One row is a match, several are ambiguous, none is unknown.
    rows: tuple[int, ...] = ()
    kind: str = ""
    # Genes that the name could also mean, by a weaker kind of match.
    others: tuple[int, ...] = ()


class Names:
    """Every name of a species, sorted without case, each with its gene's row and its kind."""

    def __init__(self, names: list[str], rows: Ints, kinds: Ints) -> None:
        self._names, self._rows, self._kinds = names, rows, kinds
        self._keys = [name.lower() for name in names]

    @classmethod
    def of(cls, records: Sequence[GeneRecord]) -> Self:
        entries = sorted(
            (name.lower(), kind, row, name)
            for row, gene in enumerate(records)
            for name, kind in set(_names_of(gene))
            if name
        )
        return cls(
            [entry[3] for entry in entries],
            np.array([entry[2] for entry in entries], np.int32),
            np.array([entry[1] for entry in entries], np.int8),
        )

    @classmethod
    def read(cls, folder: Folder) -> Self:
        return cls(folder.json("names"), folder.array("name_rows"), folder.array("name_kinds"))

    def write(self, folder: Folder) -> None:
        folder.write_json("names", self._names)
        folder.write_array("name_rows", self._rows)
        folder.write_array("name_kinds", self._kinds)

    def match(self, name: str) -> Match:
        """An id or official symbol beats an alias; among equals, the exact case wins."""
        name = name.strip()
        key = name.lower()
        start = stop = bisect_left(self._keys, key)
        while stop < len(self._keys) and self._keys[stop] == key:
            stop += 1
        if stop == start + 1:
            return Match((self._rows.item(start),), KINDS[self._kinds.item(start)])
        if start == stop:
            decorated = _DECORATED.fullmatch(name)
            return self.match(decorated[decorated.lastindex or 0]) if decorated else Match()
        rows = self._rows[start:stop].tolist()
        kinds = self._kinds[start:stop].tolist()
        if len(set(rows)) == 1:
            return Match((rows[0],), KINDS[kinds[0]])
        grades = [
            (kind == ALIAS, spelling != name, kind if spelling == name else 0)
            for kind, spelling in zip(kinds, self._names[start:stop], strict=True)
        ]
        best = min(grades)
        chosen = dict.fromkeys(
            row for row, grade in zip(rows, grades, strict=True) if grade == best
        )
        others = dict.fromkeys(row for row in rows if row not in chosen)
        return Match(tuple(chosen), KINDS[kinds[grades.index(best)]], tuple(others))

    def rows(self, names: Iterable[str]) -> Ints:
        """Each name's gene row, or UNKNOWN, or AMBIGUOUS."""
        matches = (self.match(name).rows for name in names)
        return np.array(
            [rows[0] if len(rows) == 1 else AMBIGUOUS if rows else UNKNOWN for rows in matches],
            np.int32,
        )


def _names_of(gene: GeneRecord) -> Iterator[tuple[str, int]]:
    yield gene.gene_id, GENE_ID
    if gene.symbol != gene.gene_id:
        yield gene.symbol, SYMBOL
    yield gene.entrez_id, OTHER_ID
    for other in gene.other_ids:
        database, _, accession = other.partition(":")
        # A bare number is an Entrez id, so MIM:7157 keeps its prefix.
        yield other if accession.isdigit() else accession or database, OTHER_ID
    for synonym in gene.synonyms:
        yield synonym, ALIAS
