"""Where a species' genes lie in its genome."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genekin.base.arrays import Ints, places_of
from genekin.base.memo import cached_property
from genekin.corpus.folder import Folder

# From one gene's start to the next, a bacterium has about 900 bases and yeast about 1,800.
_OPERON_SPACING = 1_500
_BAND = re.compile(r"([pq])(\d+(?:\.\d+)?)|(\d+)([A-F])(\d*)|([A-H])(\d+(?:\.\d+)?)?$")


@dataclass(frozen=True, eq=False)
class Positions:
    """By gene row; -1 where a gene's chromosome or start is not known."""

    names: list[str]
    chromosomes: Ints
    starts: Ints
    # The rows of the genes whose place is known, along each chromosome in turn.
    order: Ints

    @classmethod
    def of(
        cls, chromosomes: Sequence[str], starts: Sequence[int], bands: Sequence[str]
    ) -> "Positions":
        """Genes are ordered by their starts or, where few have one, by their bands."""
        names = sorted(set(chromosomes) - {""})
        numbers = {name: number for number, name in enumerate(names)}
        on = np.array([numbers.get(name, -1) for name in chromosomes], np.int32)
        at = np.where(on >= 0, np.array(starts, np.int64), -1)
        along, known = at.astype(float), at >= 0
        if 2 * known.sum() < np.count_nonzero(on >= 0):
            by_band = {band: _along(band) for band in set(bands)}
            along, known = np.array([by_band[band] for band in bands]), on >= 0
        order = np.lexsort((along, on))
        return cls(names, on, at, order[known[order]].astype(np.int32))

    @classmethod
    def read(cls, folder: Folder) -> "Positions":
        if not folder.has("chromosomes.json"):
            return cls([], *(np.empty(0, np.int32) for _ in range(3)))
        arrays = map(folder.array, ("chromosomes", "starts", "genome_order"))
        return cls(folder.json("chromosomes"), *arrays)

    def write(self, folder: Folder) -> None:
        if self.names:
            folder.write_json("chromosomes", self.names)
            folder.write_array("chromosomes", self.chromosomes)
            folder.write_array("starts", self.starts)
            folder.write_array("genome_order", self.order)

    @cached_property
    def operons(self) -> bool:
        """Whether it is a bacterium's genome: mostly one chromosome, packed with genes."""
        if 2 * np.bincount(self.chromosomes[self.order], minlength=1).max() <= len(self.order):
            return False
        return bool(
            np.median(np.abs(np.diff(self.starts[self.order], prepend=0))) < _OPERON_SPACING
        )

    def confounded(self, rows: Ints) -> list[Ints]:
        """The genes whose place is known and misleads: indices into `rows`, along each chromosome.

        Neighbours move together through copy number, sex and chromatin, whatever they do. In an
        operon they share a function, so a bacterium has no such genes.
        """
        if not self.names or self.operons:
            return []
        ordered: Ints = places_of(rows, len(self.chromosomes))[self.order]
        ordered = ordered[ordered >= 0]
        return np.split(ordered, np.flatnonzero(np.diff(self.chromosomes[rows[ordered]])) + 1)


def _along(band: str) -> float:
    """A band as a number that grows along its chromosome: 20p13, 20q11.2, fly 22D1, mouse 3 F2."""
    found = _BAND.search(band)
    if not found:
        return 0
    if found[1]:
        return float(found[2]) * (-1 if found[1] == "p" else 1)
    if found[3]:
        return 1e4 * int(found[3]) + 100 * ord(found[4]) + int(found[5] or 0)
    return 100 * ord(found[6]) + float(found[7] or 0)
