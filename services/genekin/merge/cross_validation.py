"""Where withheld query genes come back in one list."""

import math

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.kernels import kernel
from genekin.base.ranks import place_among, places_among
from genekin.merge.confidence import Recovery, p_value
from genekin.merge.folds import QueryGenes
from genekin.merge.tree import NodeList


class Validation:
    """One list's scores (sides by fits by genes), seen from the query.

    A search has a dozen of these, so each is worked out by one call of a kernel.
    """

    def __init__(self, node: NodeList, scores: Floats, query: QueryGenes) -> None:
        self.node, self.scores, self.query = node, scores, query
        trials = scores.reshape(len(scores) * scores.shape[1], len(node.genes))
        self._places, self._surprises, self.query_genes, self.units, rivals = _withhold(
            trials,
            node.places,
            query.rows,
            query.trials,
            query.units,
            query.unrivalled,
            *node.strata,
        )
        self.testable = self.units > 1 and rivals > 0 and _any(trials[0])
        self.recovery = Recovery.of(self._places[self._places >= 0], rivals)

    @property
    def ranks(self) -> Ints:
        """For each query gene, its rank when withheld; 0 where it has none."""
        return (self._places + 1).astype(int)

    @property
    def p_value(self) -> float:
        return p_value(min(self._surprises.tolist()), self.units) if self.testable else 1

    @property
    def p_value_by_data(self) -> float:
        """Under the first strata alone, which prior knowledge has no part in."""
        return p_value(self._surprises[0], self.units) if self.testable else 1

    def p_value_as_best(self, share: float) -> float:
        """For genes that were picked as the most alike share of a set, and so rank that high."""
        return p_value(min(self._surprises.tolist()) + math.log(share), self.units)

    def precision_at(self, scores: Floats, places: Ints) -> Floats:
        """The precision of a list with these scores, down to each of some places in it."""
        sought, excluded = scores[places], self.node.places[self.query.unrivalled]
        rivals = scores >= sought.min(initial=np.inf)
        rivals[excluded[excluded >= 0]] = False
        return self.recovery.precision_at(np.floor(places_among(scores[rivals], sought)))


@kernel
def _withhold(
    scores: Floats,
    place_of: Ints,
    rows: Ints,
    trials: Ints,
    units: Ints,
    unrivalled: Ints,
    labels: Ints,
    members: Ints,
    starts: Ints,
) -> tuple[Floats, Floats, int, int, int]:
    """For each query gene, how many rivals beat it in its trial's row of `scores`, or -1.

    Also gives the surprise: -log of a gene's rank fraction within its stratum, averaged within
    each unit and then over the units, for each way of forming strata. Then come the numbers
    of query genes listed, of units tested, and of rivals.
    """
    sizes, listed, tested = np.zeros(len(rows) + 1, np.int32), 0, 0
    for i, row in enumerate(rows):
        listed += place_of[row] >= 0
        if place_of[row] >= 0 and units[i] >= 0:
            tested += sizes[units[i]] == 0
            sizes[units[i]] += 1
    hidden, hidden_scores = _listed(place_of, unrivalled), np.empty(len(unrivalled), np.float32)
    places, surprises = np.zeros(len(rows)) - 1, np.zeros(len(labels))
    withheld, sought = np.empty(len(rows), np.int64), np.empty(len(rows), np.float32)
    for trial in range(len(scores)):
        own, count = scores[trial], 0
        for i, row in enumerate(rows):
            if trials[i] == trial and place_of[row] >= 0:
                withheld[count], sought[count] = i, own[place_of[row]]
                count += 1
        if not count:
            continue
        # Hiding these for a moment is quicker than copying the row without them.
        for k, gene in enumerate(hidden):
            hidden_scores[k], own[gene] = own[gene], np.nan
        for k, place in enumerate(places_among(own, sought[:count])):
            places[withheld[k]] = place
        for way in range(len(labels)):
            alike, rivals = np.empty(len(own), np.float32), np.zeros(starts.shape[1], np.int32) - 1
            for k, i in enumerate(withheld[:count]):
                label = labels[way, place_of[rows[i]]]
                first, stop = starts[way, label], starts[way, label + 1]
                if rivals[label] < 0:
                    rivals[label] = _gather(own, members[way, first:stop], alike[first:stop])
                fraction = (place_among(alike[first:stop], sought[k]) + 0.5) / (rivals[label] + 1)
                surprises[way] -= math.log(fraction) / (sizes[units[i]] * tested)
        for k, gene in enumerate(hidden):
            own[gene] = hidden_scores[k]
    return places, surprises, listed, tested, scores.shape[1] - len(hidden)


@kernel
def _listed(place_of: Ints, rows: Ints) -> Ints:
    places, count = np.empty(len(rows), np.int32), 0
    for row in rows:
        places[count] = place_of[row]
        count += place_of[row] >= 0
    return places[:count]


@kernel
def _any(scores: Floats) -> bool:
    """Unlike NumPy's, it stops at the first."""
    for score in scores:  # noqa: SIM110 - numba has no generators
        if score:
            return True
    return False


@kernel
def _gather(scores: Floats, genes: Ints, into: Floats) -> int:
    """Gives how many of their scores are not NaN."""
    for i in range(len(genes)):
        into[i] = scores[genes[i]]
    count = np.int32(0)
    for i in range(len(into)):
        count = np.int32(count + np.int32(into[i] == into[i]))
    return int(count)
