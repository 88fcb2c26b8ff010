"""The prepared expression values of one study."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.methods import EXPRESSION
from genekin.corpus.folder import Folder
from genekin.v1.corpus_pb2 import StudyInfo

MISSING = np.iinfo(np.int16).min
LARGEST_CODE = np.iinfo(np.int16).max
# Two probes of one gene that correlate less than this may follow different transcripts.
CONCORDANT = 0.3
_PAIRED_SAMPLES = 5


@dataclass(frozen=True)
class Probes:
    """The rows that one study has for one gene, highest mean first. Searches use the first."""

    names: list[str]
    # Probes by samples, on the scale of `Study.values`.
    values: Floats

    @property
    def samples(self) -> Ints:
        """How many samples each probe is measured in."""
        return np.asarray(np.count_nonzero(~np.isnan(self.values), axis=1))

    @property
    def correlations(self) -> Floats:
        """Pearson's r for each pair of probes."""
        return paired_correlations(self.values[:, None], self.values[None])

    @property
    def discordant(self) -> bool:
        """Some probe disagrees with the one that searches use."""
        return bool((paired_correlations(self.values[:1], self.values) < CONCORDANT).any())


def paired_correlations(first: Floats, second: Floats) -> Floats:
    """Pearson's r along the last axis, over the samples that both have; NaN with under five."""
    both = ~(np.isnan(first) | np.isnan(second))
    count = both.sum(axis=-1, keepdims=True)
    with np.errstate(invalid="ignore", divide="ignore"):
        x, y = (
            np.where(both, side - np.where(both, side, 0).sum(axis=-1, keepdims=True) / count, 0)
            for side in (first, second)
        )
        r = (x * y).sum(axis=-1) / np.sqrt((x * x).sum(axis=-1) * (y * y).sum(axis=-1))
    return np.where(count[..., 0] >= _PAIRED_SAMPLES, r, np.nan)


@dataclass(frozen=True)
class Study:
    """Logged values as 16-bit codes: value = median + step * code, with both kept for each gene.

    Arrays are mapped anew on each use, so that a pass over all studies holds one at a time.
    """

    info: StudyInfo
    folder: Folder

    @staticmethod
    def write(folder: Folder, rows: Ints, logged: Floats, samples: Sequence[str]) -> None:
        """Store genes by samples, NaN where missing. `rows` ascend, and every gene varies."""
        ordered = np.sort(logged, axis=1)
        seen = np.count_nonzero(~np.isnan(logged), axis=1)
        places = np.stack([np.zeros_like(seen), (seen - 1) // 2, seen // 2, seen - 1], axis=1)
        lowest, below, above, highest = np.take_along_axis(ordered, places, axis=1).T
        medians = (below + above) / 2
        steps = np.maximum(highest - medians, medians - lowest) / LARGEST_CODE
        codes = np.rint((logged - medians[:, None]) / steps[:, None])
        codes[np.isnan(codes)] = MISSING
        folder.write_array("rows", rows.astype(np.int32))
        folder.write_array("codes", codes.astype(np.int16))
        folder.write_array("medians", medians.astype(np.float32))
        folder.write_array("steps", steps.astype(np.float32))
        # Plain, as in a pack, since a study's files pass unchanged from one corpus to the next.
        folder.write_json("samples", list(samples), gzipped=False)

    @property
    def rows(self) -> Ints:
        """The rows of the genes that the study measures, ascending."""
        return self.folder.passing_array("rows")

    @property
    def codes(self) -> Ints:
        return self.folder.passing_array("codes")

    @property
    def medians(self) -> Floats:
        return self.folder.passing_array("medians")

    @property
    def steps(self) -> Floats:
        return self.folder.passing_array("steps")

    @property
    def samples(self) -> list[str]:
        titles: list[str] = self.folder.json("samples")
        return titles

    @property
    def assay(self) -> str:
        return self.info.assay or EXPRESSION

    @property
    def one_channel(self) -> bool:
        return self.info.values != "log_ratio"

    def centred(self, places: slice | Ints = slice(None)) -> Floats:
        """Values less each gene's median, for the genes at `places` in `rows`."""
        codes = self.codes[places]
        values: Floats = codes * self.steps[places, None]
        values[codes == MISSING] = np.nan
        return values

    def logged(self, places: slice | Ints = slice(None)) -> Floats:
        return self.centred(places) + self.medians[places, None]

    def values(self, places: slice | Ints = slice(None)) -> Floats:
        """Log ratios: a one-channel study's reference is each gene's own median."""
        return self.centred(places) if self.one_channel else self.logged(places)

    def probes(self, row: int) -> Probes | None:
        """The probes of the gene at `row`, if the study has more than one."""
        place = int(np.searchsorted(self.rows, row))
        if not self.info.genes_with_probes or row not in self.rows[place : place + 1]:
            return None
        # Probes are stored like a study whose rows are places in this one.
        stored = Study(self.info, self.folder / "probes")
        span = slice(*np.searchsorted(stored.rows, [place, place + 1]))
        names = stored.folder.json("names")[span]
        return Probes(names, stored.values(span)) if names else None
