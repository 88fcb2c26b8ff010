"""The genes of a species while its corpus is being built."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from threading import Lock
from typing import Self

import numpy as np

from genekin.base.arrays import Ints
from genekin.base.memo import cached_property
from genekin.corpus.genes import GeneRecord
from genekin.corpus.names import AMBIGUOUS, UNKNOWN, Names, plain_id
from genekin.formats.gene_table import read_gene_table
from genekin.formats.studies.matrix import SEVERAL

# DepMap's `TP53 (7157)`, which R turns into `TP53..7157.`; ENSG00000141510_TP53, either way round.
_TWO_NAMES = re.compile(
    r"(?P<name>\S+?)(?: \(|\.\.)(?P<id>\d+|ENS\w+|Unknown)[).]"
    r"|(?P<id2>(?:ENS[A-Z]*G\d{6,}|FBgn\d+|WBGene\d+)(?:\.\d+)?)[_:; -]+(?P<name2>\S+)"
    r"|(?P<name3>\S+?)[_:; ]+(?P<id3>ENS[A-Z]*G\d{6,}(?:\.\d+)?)"
)
# With no gene table: DepMap's symbol, and the gene in GENCODE's name of a transcript.
_OWN_NAME = re.compile(r"(\S+) \(\d+\)|ENS[A-Z]*T[\d.]+\|(ENS[A-Z]*G[\d.]+)\|.*")


class Catalogue:
    """Genes by number. Without a gene table it is open: any new name in the data is a new gene."""

    def __init__(
        self, species: str, records: list[GeneRecord], *, open: bool, origin: str = ""
    ) -> None:
        self.species, self.records, self.open = species, records, open
        # Changes with the genes that are not from the manifest's table, but from a base.
        self.origin = origin
        self._numbers = {gene.gene_id: number for number, gene in enumerate(self.records)}
        self._resolved = dict(self._numbers)
        self._lock = Lock()

    @classmethod
    def read(cls, species: str, table: Path | None, taxon: int | None) -> Self:
        rows = read_gene_table(table, taxon).iter_rows() if table else ()
        records = [
            GeneRecord(gene_id, symbol, entrez, tuple(others), tuple(synonyms), *rest)
            for gene_id, symbol, entrez, others, synonyms, *rest in rows
        ]
        return cls(species, records, open=not table)

    @cached_property
    def names(self) -> Names:
        return Names.of(self.records)

    def find(self, names: Sequence[str]) -> Ints:
        """Each name's gene number, or UNKNOWN, or AMBIGUOUS."""
        with self._lock:
            for name in set(names).difference(self._resolved):
                self._resolved[name] = self._resolve(name)
            return np.fromiter(map(self._resolved.__getitem__, names), np.int32, len(names))

    def admit(self, names: Sequence[str]) -> Ints:
        """As `find`, once an open catalogue has taken in the new names."""
        if self.open:
            with self._lock:
                for name in set(names).difference(self._numbers):
                    if _names_one_gene(name) and (gene_id := _plain(name)) not in self._numbers:
                        self._numbers[gene_id] = len(self.records)
                        self.records.append(GeneRecord(gene_id))
                        self._resolved.pop(gene_id, None)
                    self._resolved.pop(name, None)
        return self.find(names)

    def numbers(self, gene_ids: Sequence[str]) -> Ints:
        """The numbers of genes by the ids that `ids` gave, in this build or an earlier one."""
        if self.open:
            self.admit(gene_ids)
        return np.fromiter(map(self._numbers.__getitem__, gene_ids), np.int32, len(gene_ids))

    def ids(self, numbers: Iterable[int]) -> list[str]:
        return [self.records[number].gene_id for number in numbers]

    def _resolve(self, name: str) -> int:
        if SEVERAL in name:
            genes = {self._resolve(part.strip()) for part in name.split(SEVERAL)}
            return genes.pop() if len(genes) == 1 and not self.open else AMBIGUOUS
        if (number := self._numbers.get(name)) is not None:
            return number
        if self.open:
            return self._numbers.get(_plain(name), UNKNOWN)
        if rows := self.names.match(name).rows:
            return rows[0] if len(rows) == 1 else AMBIGUOUS
        if ";" in name and not _TWO_NAMES.fullmatch(name):
            # A group of proteins, which may all be one gene's.
            genes = {self._resolve(part.strip()) for part in name.split(";")} - {UNKNOWN}
            return AMBIGUOUS if len(genes) > 1 else max(genes, default=UNKNOWN)
        found = map(self._resolve, _other_spellings(name))
        return next((gene for gene in found if gene >= 0), UNKNOWN)


def _other_spellings(name: str) -> list[str]:
    """What an unknown name may stand for, surest first. Each is shorter, or has no point."""
    if "|" in name:
        # As in sp|P04637|P53_HUMAN, or TP53|7157. The number after gi| is no Entrez id.
        return re.sub(r"^gi\|\d+|^[a-z]{2,3}\|", "", name).split("|")
    if two := _TWO_NAMES.fullmatch(name):
        return [part for _, part in sorted(two.groupdict().items()) if part]
    if re.fullmatch(r"\d{1,3}([,\s]\d{3})+", name):  # an Entrez id that a spreadsheet has formatted
        return [re.sub(r"\D", "", name)]
    # NCBI's GFF writes gene-TP53. R makes HLA-A into HLA.A, but F25B5.4 is a worm's own.
    if name.startswith("gene-") or re.fullmatch(r"[A-Za-z][\w-]*\.[A-Za-z]\w*", name):
        return [name.removeprefix("gene-").replace(".", "-")]
    return []


def _names_one_gene(name: str) -> bool:
    return name not in ("", "-", "--", "---", "NA", "#N/A") and SEVERAL not in name


def _plain(name: str) -> str:
    """Files differ in the version that they add to an id."""
    found = _OWN_NAME.fullmatch(name)
    return plain_id(found[found.lastindex or 0] if found else name)
