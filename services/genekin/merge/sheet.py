"""The scores of all blocks in one array, so that a list gathers its evidence in one pass."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.kernels import kernel
from genekin.base.lanes import store
from genekin.base.scores import FitScores
from genekin.merge.blocks import Block
from genekin.merge.lanes import FITS, TILE, by_fit, by_gene, checked_fits, load_fits, multiply_add


class Columns(NamedTuple):
    """Where a list's evidence is: for each gene, a line of the sheet in each of some blocks."""

    blocks: Ints
    # Blocks by genes. Line 0 is blank, for a gene that has no target in a block.
    lines: Ints

    @classmethod
    def of(cls, blocks: Sequence[Block], targets: Sequence[Ints], genes: int) -> "Columns":
        """`targets` has, for each block, the genes' places among its rows, or -1."""
        lines = np.zeros((len(blocks), genes), np.uint32)
        for own, block, places in zip(lines, blocks, targets, strict=True):
            own[:] = np.where(places >= 0, places + block.lines.start, 0)
        return cls(np.array([block.number for block in blocks], int), lines)


def line_count(blocks: Mapping[Block, FitScores]) -> int:
    return max((block.lines.stop for block in blocks), default=1)


class Sheet:
    """Holds at most FITS fits."""

    def __init__(self, scores: Mapping[Block, FitScores], fits: int) -> None:
        self._fits = checked_fits(fits)
        self._codes = np.empty((line_count(scores), FITS), np.int16)
        self._codes[0] = 0
        self._steps = np.zeros((max((b.number for b in scores), default=0) + 1, FITS), np.float32)
        for block, (codes, steps) in scores.items():
            by_gene(codes, self._codes[block.lines])
            self._steps[block.number, :fits] = steps

    def summed(self, columns: Columns) -> Floats:
        """Fits by genes."""
        scores = np.empty((self._fits, columns.lines.shape[1]), np.float32)
        _sum(self._codes, self._steps, *columns, scores)
        return scores


@kernel
def _sum(codes: Ints, steps: Floats, blocks: Ints, lines: Ints, scores: Floats) -> None:
    tile = np.empty((TILE, FITS), np.float32)
    for first in range(0, scores.shape[1], TILE):
        tile[:] = 0
        for column, block in enumerate(blocks):
            step, some = load_fits(steps, block * FITS), lines[column, first : first + TILE]
            for gene in range(len(some)):
                total, own = load_fits(tile, gene * FITS), load_fits(codes, some[gene] * FITS)
                store(tile, gene * FITS, multiply_add(total, own, step))
        by_fit(tile[: scores.shape[1] - first], scores, first)
