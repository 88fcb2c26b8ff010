"""One species' motifs, promoters and scan, as the build left them."""

from functools import cached_property

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.corpus.folder import Folder
from genekin.formats.bed import Region


class MotifIndex:
    """A promoter's place is its row in the scan; a motif's is its column."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        ids, names, widths = zip(*folder.json("motifs"), strict=True)
        self.ids: tuple[str, ...] = ids
        self.names: tuple[str, ...] = names
        ends = np.cumsum(widths[:-1], dtype=int)
        self.counts: list[Floats] = np.split(folder.array("counts"), ends)
        self.scores: list[Ints] = np.split(folder.array("scores"), ends)
        # For each gene row, its promoter's place, or -1.
        self.places: Ints = folder.array("places")
        self.bases: Ints = folder.array("bases")
        self.starts: Ints = folder.array("starts")
        # Motifs by promoters.
        self.best: Ints = folder.array("best")
        # Promoters by motifs.
        self.surprise: Floats = folder.array("surprise")
        self.conservation: Floats | None = (
            folder.array("conservation") if folder.json("conserved") else None
        )

    @cached_property
    def regions(self) -> list[Region | None]:
        return [region and Region(*region) for region in self._folder.json("regions")]

    def length(self, place: int) -> int:
        return int(self.starts[place + 1] - self.starts[place])

    def scaled(self, motif: int, score: float) -> float:
        """A score from 0, the motif's worst possible, to 1, its best."""
        worst, best = self.limits[motif]
        return (score - worst) / (best - worst) if best > worst else 1.0

    @cached_property
    def limits(self) -> list[tuple[int, int]]:
        """Each motif's worst and best possible score."""
        return [(int(scores.min(1).sum()), int(scores.max(1).sum())) for scores in self.scores]
