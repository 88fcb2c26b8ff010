"""How far to trust a list: where withheld query genes come back, and whether that beats chance."""

import math
from typing import NamedTuple

import numpy as np

from genekin.base.arrays import Floats, Ints, Mask
from genekin.base.kernels import kernel
from genekin.base.ranks import place_among

_LEAST_STRATUM = 200
# Between any two genes of a stratum; the default of CAMERA (Wu and Smyth 2012) in limma.
_RESIDUAL_CORRELATION = 0.01


class Recovery(NamedTuple):
    """The folds pooled into one list: each withheld gene's place among `rivals` other genes."""

    places: Floats
    rivals: int
    # At each withheld gene, best first.
    precision: Floats

    @classmethod
    def of(cls, places: Floats, rivals: int) -> "Recovery":
        found = np.arange(1, len(places) + 1)
        places = np.sort(places)
        return cls(places, rivals, found / (found + places))

    @property
    def half(self) -> int:
        """Which withheld gene brings recall to 50%."""
        return (len(self.places) - 1) // 2

    @property
    def chance(self) -> float:
        return len(self.places) / (len(self.places) + self.rivals)

    def precision_at(self, depths: Floats) -> Floats:
        """The best precision that the list reaches at each depth or beyond it."""
        envelope = np.append(np.maximum.accumulate(self.precision[::-1])[::-1], 0)
        passed = np.searchsorted(self.places, depths)
        best: Floats = np.maximum(envelope[passed], passed / np.maximum(passed + depths, 1))
        return best


@kernel
def held_out_places(
    scores: Floats, trials: Ints, genes: Ints, excluded: Ints, starts: Ints, stops: Ints
) -> Floats:
    """The place of each withheld gene in its own row of `scores`, between its start and stop.

    The `excluded` genes, the query and its paralogs, take no places.
    """
    places = np.empty(len(genes))
    for trial in range(len(scores)):
        rivals = scores[trial].copy()
        for gene in excluded:
            rivals[gene] = np.nan
        for i, gene in enumerate(genes):
            if trials[i] == trial:
                places[i] = place_among(rivals[starts[i] : stops[i]], scores[trial, gene])
    return places


def p_value(fractions: Floats, families: Ints) -> float:
    """Combine the withheld genes' rank fractions, which are uniform for a random query.

    Were the n families independent, their summed -log would have mean n and variance n. But two
    genes that happen to be alike lift each other, so each coincidence counts twice; and strata
    leave some likeness among any genes. The null is the scaled chi-square with that larger
    variance (Brown 1975).
    """
    family = np.unique(families, return_inverse=True)[1]
    means = np.bincount(family, -np.log(fractions)) / np.bincount(family)
    n = len(means)
    degrees = round(2 * n / (2 + (n - 1) * _RESIDUAL_CORRELATION))
    return chi_square_tail(float(means.mean()) * degrees, degrees)


def chi_square_tail(value: float, degrees: int) -> float:
    """In closed form: importing SciPy's would add a fifth to a command's start."""
    half = max(value / 2, 1e-300)
    powers = (degrees / 2 - 1 - i for i in range(degrees // 2))
    tail = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(max(tail + degrees % 2 * math.erfc(math.sqrt(half)), 1e-300), 1.0)


def stratify(conserved: list[Mask], studies_measured: Ints) -> Ints:
    """Group genes that any search favours alike, so that a random query earns nothing by it.

    Genes split by the number of species with an ortholog, then by having one in each species,
    rarest first, and then twice at the median number of studies. A split that would leave too few
    on one side is not made.
    """
    strata: list[Ints] = [np.arange(len(studies_measured))]
    species = np.sum(conserved, axis=0)
    breadths = [species >= count for count in range(len(conserved), 0, -1)]
    for test in [*breadths, *sorted(conserved, key=np.count_nonzero), None, None]:
        parts: list[Ints] = []
        for genes in strata:
            counts = studies_measured[genes]
            above = _above_median(counts) if test is None else test[genes]
            divisible = _LEAST_STRATUM <= np.count_nonzero(above) <= len(genes) - _LEAST_STRATUM
            parts += [genes[above], genes[~above]] if divisible else [genes]
        strata = parts
    labels = np.zeros(len(studies_measured), np.int32)
    for label, genes in enumerate(strata):
        labels[genes] = label
    return labels


def _above_median(counts: Ints) -> Mask:
    """Genes at the median go to whichever side leaves the halves closer in size."""
    median = np.median(counts) if len(counts) else 0
    return min(
        counts > median, counts >= median, key=lambda above: abs(above.sum() * 2 - len(above))
    )
