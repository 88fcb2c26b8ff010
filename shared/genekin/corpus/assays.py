"""A species' studies by what they measure, and the factors that sum each assay up."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from genekin.base.arrays import Floats, Ints, union_of_rows
from genekin.base.memo import cached_property
from genekin.corpus.folder import Folder
from genekin.corpus.studies import Study

_LARGEST_CODE = 127


class Factors(NamedTuple):
    """Genes by factors, as 8-bit codes times a scale for each gene."""

    codes: Ints
    scales: Floats

    @classmethod
    def of(cls, values: Floats) -> "Factors":
        scales = np.abs(values).max(axis=1, initial=1e-12) / _LARGEST_CODE
        return cls(np.rint(values / scales[:, None]).astype(np.int8), scales.astype(np.float32))

    @classmethod
    def read(cls, folder: Folder) -> "Factors":
        return cls(folder.array("factors"), folder.array("factor_scales"))

    def write(self, folder: Folder) -> None:
        folder.write_array("factors", self.codes)
        folder.write_array("factor_scales", self.scales)

    def values(self, rows: Ints | slice = slice(None)) -> Floats:
        values: Floats = self.codes[rows] * self.scales[rows, None]
        return values


@dataclass(frozen=True, eq=False)
class Assay:
    """The studies of one species that measure one thing. The search service writes the rest."""

    name: str
    studies: list[Study]
    folder: Folder

    @cached_property
    def rows(self) -> Ints:
        """The genes that it measures, ascending: one for each row of `factors`."""
        return self.rows_in(())

    def rows_in(self, names: Collection[str]) -> Ints:
        """The genes that the named studies measure; no name means every study."""
        rows = [study.rows for study in self.studies if not names or study.info.name in names]
        return union_of_rows(rows)

    @cached_property
    def factors(self) -> Factors:
        """Whitened."""
        return Factors.read(self.folder)

    @property
    def spreads(self) -> Floats:
        """What undoes each factor's whitening."""
        return self.folder.array("factor_spreads")

    @property
    def ranks(self) -> Ints:
        """For `msgr`: tiles of genes by samples by the genes of a tile."""
        return self.folder.array("ranks")

    def write_factors(self, whitened: Floats, spreads: Floats) -> None:
        Factors.of(whitened).write(self.folder)
        self.folder.write_array("factor_spreads", spreads)

    def new_ranks_file(self) -> Path:
        return self.folder.new_file("ranks.npy")
