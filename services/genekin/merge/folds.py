"""A query's genes, divided into folds. Nothing here depends on the order of the input."""

from dataclasses import dataclass

import numpy as np

from genekin.base.arrays import Floats, Ints, Mask
from genekin.base.kernels import kernel
from genekin.base.memo import cached_property
from genekin.corpus.corpus import Species
from genekin.merge.loci import find_loci

FOLDS = 5
# Knuth's multiplicative hash: a fixed shuffle of family numbers.
_SCRAMBLE = 2654435761


@dataclass(frozen=True)
class QueryGenes:
    """The user's genes in ascending rows, each with 1, or -1 if it goes down."""

    source: Species
    rows: Ints
    signs: Ints
    # A gene that was taken from the hits was chosen for resembling the others. So it is neither
    # withheld, nor allowed to help find one that is.
    tested: Mask
    # The genes as the user knows them, where these are their orthologs.
    origin: tuple[Species, Ints]

    @classmethod
    def of(
        cls,
        source: Species,
        rows: Ints,
        signs: Ints | None = None,
        tested: Mask | None = None,
        origin: tuple[Species, Ints] | None = None,
    ) -> "QueryGenes":
        order = np.argsort(rows)
        species, known_as = origin or (source, rows)
        return cls(
            source,
            rows[order].astype(np.int32),
            np.ones(len(rows), np.int8) if signs is None else signs[order].astype(np.int8),
            np.ones(len(rows), bool) if tested is None else tested[order],
            (species, known_as[order]),
        )

    @cached_property
    def sides(self) -> tuple[int, ...]:
        """The query's directions: up, down, or both."""
        return tuple(side for side in (1, -1) if side in self.signs)

    @cached_property
    def unrivalled(self) -> Ints:
        """The genes that a withheld one does not compete with: the tested, and their paralogs."""
        rows = self.rows[self.tested]
        return np.array(
            sorted({*rows.tolist(), *self.source.paralogs.columns_of(rows).tolist()}), int
        )

    @cached_property
    def loci(self) -> list[Ints]:
        tested = np.flatnonzero(self.tested)
        return [tested[locus] for locus in find_loci(self.source, self.rows[tested])]

    @cached_property
    def units(self) -> Ints:
        """What is withheld together and counts once: paralogs, and the genes of one locus.

        Either would find each other whatever they do. Units are numbered from 0; untested is -1.
        """
        labels = self.source.families[self.rows]
        for locus in self.loci:
            labels[np.isin(labels, labels[locus])] = labels[locus].min()
        units = np.full(len(labels), -1)
        scrambled = (labels[self.tested] + np.int64(1)) * _SCRAMBLE % 2**32
        units[self.tested] = np.unique(scrambled, return_inverse=True)[1]
        return units

    @cached_property
    def withheld_in(self) -> Ints:
        """Each gene's fold, from 1; 0 for one that is never withheld."""
        sizes = np.bincount(self.units[self.tested])
        folds, loads = [0] * (len(sizes) + 1), [0] * min(FOLDS, len(sizes))
        for unit in np.argsort(-sizes, kind="stable").tolist() if len(sizes) > 1 else ():
            lightest = loads.index(min(loads))
            loads[lightest] += sizes.item(unit)
            folds[unit] = lightest + 1
        return np.array(folds).take(self.units)

    @cached_property
    def trials(self) -> Ints:
        """Among sides by fits, the scores that test each gene; -1 if it is never withheld."""
        folds = self.withheld_in
        second_side = (self.signs < 0) & (len(self.sides) > 1)
        return np.where(folds > 0, folds + (folds.max() + 1) * second_side, -1)

    @property
    def fits(self) -> Ints:
        """Signs, as fits by genes: first the whole query, and then its tested genes less a fold."""
        folds = np.arange(self.withheld_in.max() + 1)[:, None]
        fits: Ints = self.signs * ((folds == 0) | (self.tested & (self.withheld_in != folds)))
        return fits


def family_weights(signs: Ints, families: Ints) -> Floats:
    """Within each fit, a family shares one vote: its members repeat the same evidence."""
    return _shared(signs, np.unique(families, return_inverse=True)[1])


@kernel
def _shared(signs: Ints, families: Ints) -> Floats:
    weights = np.zeros(signs.shape, np.float32)
    for fit in range(len(signs)):
        sizes = np.zeros(len(families), np.int32)
        for gene in range(len(families)):
            sizes[families[gene]] += signs[fit, gene] != 0
        for gene in range(len(families)):
            weights[fit, gene] = signs[fit, gene] / max(sizes[families[gene]], 1)
    return weights
