"""Which gene a name means. Queries, study rows and annotation files all resolve here."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from genekin.base.arrays import Ints
from genekin.base.memo import cached_property
from genekin.corpus.folder import Folder
from genekin.corpus.genes import GeneRecord

# In order of precedence.
KINDS = ("gene_id", "symbol", "other_id", "alias")
GENE_ID, SYMBOL, OTHER_ID, ALIAS = range(len(KINDS))
UNKNOWN, AMBIGUOUS = -1, -2

# Ids that take a version after a point: Ensembl's, RefSeq's, and TAIR's with its gene models.
_VERSIONED = r"ENS[A-Z]*\d{6,}|[NXYW][MRP]_\d+|AT[1-5CM]G\d{5}"
# What files add to an id: a spreadsheet's ".0", a version or isoform, a database's prefix.
_DECORATED = re.compile(
    r"(\d+)\.0+"
    rf"|({_VERSIONED})\.\d+(?:_\d+)?(?:_PAR_Y)?"
    r"|([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})-\d+"
    r"|(?:GeneID|NCBIGene|Entrez|Ensembl|UniProt(?:KB)?|FB|WB|SGD|TAIR|gene|transcript):(.+)",
    re.IGNORECASE,
)
_LONGEST_ID = 100
_TAKES_VERSION = re.compile(_VERSIONED, re.IGNORECASE)


def plain_id(name: str) -> str:
    """An id without what files add to it: ENST00000269305.9 is ENST00000269305."""
    while len(name) < _LONGEST_ID and (decorated := _DECORATED.fullmatch(name)):
        name = decorated[decorated.lastindex or 0]
    return name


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

    @classmethod
    def of(cls, records: Sequence[GeneRecord]) -> Self:
        by_kind: list[list[Sequence[str]]] = [
            [(gene.gene_id,) for gene in records],
            [(gene.symbol,) if gene.symbol != gene.gene_id else () for gene in records],
            [sorted({gene.entrez_id, *map(_accession, gene.other_ids)}) for gene in records],
            [sorted(set(gene.synonyms)) for gene in records],
        ]
        groups = list(chain.from_iterable(by_kind))
        names = list(chain.from_iterable(groups))
        group_of = np.repeat(np.arange(len(groups), dtype=np.int32), list(map(len, groups)))
        # The sort is stable, so equal names stay in the order of their kinds and rows.
        keys = list(map(str.lower, names))
        order = sorted(range(len(names)), key=keys.__getitem__)[names.count("") :]
        kinds, rows = np.divmod(group_of[order], len(records))
        return cls([names[place] for place in order], rows, kinds.astype(np.int8))

    @classmethod
    def read(cls, folder: Folder) -> Self:
        return cls(folder.json("names"), folder.array("name_rows"), folder.array("name_kinds"))

    def write(self, folder: Folder) -> None:
        folder.write_json("names", self._names)
        folder.write_array("name_rows", self._rows)
        folder.write_array("name_kinds", self._kinds)

    def entries(self) -> Iterator[tuple[str, int, int]]:
        """Each name with its gene's row and its kind."""
        return zip(self._names, self._rows.tolist(), self._kinds.tolist(), strict=True)

    @cached_property
    def counts(self) -> Ints:
        """How many names each gene has. Much-studied genes have many."""
        return np.bincount(self._rows).astype(np.int32)

    def match(self, name: str, *, typed: bool = False) -> Match:
        """An id or official symbol beats an alias; among those, the exact case wins.

        People spell an alias as they like, so a `typed` one means every gene that has it in any
        case. A data file copies the official symbol of its day, whose case does tell (mouse Marc1
        is Mtarc1, though MARC1 is an alias of Mtarc2), unless it is all lower case, like p73.
        """
        name = name.strip()
        start, stop = self._find(name)
        if start == stop:
            if (plain := plain_id(name)) != name:
                return self.match(plain, typed=typed)
            if _TAKES_VERSION.fullmatch(name):
                # It may be the gene table that has the version.
                start, stop = (self._place(name.lower() + end) for end in "./")
        if start == stop:
            return Match()
        if stop == start + 1:
            return Match((self._rows.item(start),), KINDS[self._kinds.item(start)])
        rows = self._rows[start:stop].tolist()
        kinds = self._kinds[start:stop].tolist()
        if len(set(rows)) == 1 or (min(kinds) == ALIAS and (typed or name.islower())):
            return Match(tuple(dict.fromkeys(rows)), KINDS[kinds[0]])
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

    def _find(self, name: str) -> tuple[int, int]:
        key = name.lower()
        start = stop = self._place(key)
        while stop < len(self._names) and self._names[stop].lower() == key:
            stop += 1
        return start, stop

    def _place(self, key: str) -> int:
        return bisect_left(self._names, key, key=str.lower)

    def first_row(self, names: Iterable[str]) -> int | None:
        """The gene of the first of these names that means one gene."""
        return next((rows[0] for rows, *_ in map(self.match, names) if len(rows) == 1), None)

    def rows(self, names: Iterable[str]) -> Ints:
        """Each name's gene row, or UNKNOWN, or AMBIGUOUS."""
        matches = (self.match(name).rows for name in names)
        return np.array(
            [rows[0] if len(rows) == 1 else AMBIGUOUS if rows else UNKNOWN for rows in matches],
            np.int32,
        )


def _accession(other_id: str) -> str:
    database, _, accession = other_id.partition(":")
    # A bare number is an Entrez id, so MIM:7157 keeps its prefix.
    return other_id if accession.isdigit() else accession or database
