"""The species whose prior knowledge reaches a source species, and the votes that it gives."""

from typing import NamedTuple

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.memo import kept_with_first
from genekin.base.methods import PAPERS
from genekin.corpus.corpus import Corpus, Species
from genekin.merge import votes

# What is known of an ortholog, beside what is known of the gene itself.
_THROUGH_ORTHOLOGS = 0.5


class Informant(NamedTuple):
    species: Species
    # For each rankable gene of the source, its best-supported ortholog there, or -1.
    counterparts: Ints
    weight: float

    def knows_any(self, rows: Ints) -> bool:
        """Whether any of the source's genes has a paper or an interaction here."""
        there = self.counterparts[rows]
        there = there[there >= 0]
        lists = self.species.citations.papers, self.species.interactions.partners
        return any((known.indptr[there + 1] > known.indptr[there]).any() for known in lists)


@kept_with_first(64)
def informants(corpus: Corpus, source: Species) -> tuple[Informant, ...]:
    """The source itself comes first."""
    return tuple(
        Informant(other, np.arange(source.rankable, dtype=np.int32), 1)
        if other is source
        else Informant(other, source.orthologs(other.name).largest_columns(), _THROUGH_ORTHOLOGS)
        for other in corpus.linked_to(source)
        if other.knowledge
    )


def cast(
    known: tuple[Informant, ...], kind: str, rows: Ints, weights: Floats, genes: Ints
) -> Floats:
    """One kind's votes, as fits by `genes`."""
    total = np.zeros((len(weights), len(genes)), np.float32)
    for species, counterparts, weight in known:
        voters = np.flatnonzero(counterparts[rows] >= 0)
        if kind in species.knowledge and len(voters):
            shares = weights.take(voters, axis=1) * np.float32(weight)
            graph = species.graph(kind)
            total += votes.cast(graph, counterparts[rows[voters]], shares, counterparts.take(genes))
    return total


def mentions(known: tuple[Informant, ...], kind: str, genes: int) -> Ints:
    """How many papers, or interactions, each gene of the source and its orthologs have."""
    counts = np.zeros(genes, np.int64)
    for species, counterparts, _ in known:
        if kind in species.knowledge:
            known_of = species.citations.papers if kind == PAPERS else species.interactions.partners
            own = np.diff(known_of.indptr)
            counts += np.where(counterparts >= 0, own[counterparts], 0)
    return counts
