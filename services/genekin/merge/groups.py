"""Searches each coherent group of a mixed query."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from genekin.base.arrays import Ints, Mask
from genekin.base.caller import check_caller
from genekin.base.errors import InputError
from genekin.base.methods import SIGNIFICANT, THIN_SHARE
from genekin.internal.merge_pb2 import Listing, Ranked
from genekin.merge import figures, split
from genekin.merge.folds import QueryGenes
from genekin.merge.query import Search
from genekin.merge.scoring import Scorer
from genekin.v1.ranking_pb2 import Group, SearchResponse


class _Tested(NamedTuple):
    group: Group
    genes: Ints
    # Its p-value as the most alike of the query's genes, allowing for the other groups.
    as_best: float


def find_groups(scorer: Scorer, query: QueryGenes) -> list[Ints]:
    """Indices into the query, largest group first. The genes of a group go the same way."""
    edges, groups = query.source.graph(scorer.plan.evidence).edges, []
    thin = _thinly_measured(scorer, query)
    for side in query.sides:
        genes = np.flatnonzero((query.signs == side) & ~thin)
        labels = split.split(edges, query.rows[genes])
        groups += [genes[labels == label] for label in range(labels.max(initial=-1) + 1)]
    return sorted(groups, key=len, reverse=True)


def _thinly_measured(scorer: Scorer, query: QueryGenes) -> Mask:
    """Genes that only a study or two has would form a group of their own, whatever they do."""
    source, rows = query.source, query.rows
    thin: Mask = source.studies_measured[rows] < THIN_SHARE * len(source.studies)
    for other in scorer.corpus.linked_to(source)[1:]:
        thin &= (np.diff(source.orthologs(other.name).indptr)[rows] == 0) | (not other.measured)
    return thin & (source.studies_measured[rows] <= 2)


def search_groups(search: Search, groups: list[Ints], listing: Listing, ranked: Ranked) -> None:
    query, ids, response = search.query, search.query.source.genes.ids, ranked.response
    response.outliers.extend(
        ids[row] for row in np.delete(query.rows, np.concatenate([query.rows[:0], *groups]))
    )
    tested = []
    for number, genes in enumerate(groups, 1):
        check_caller()
        members = QueryGenes.of(query.source, query.rows[genes], tested=query.tested[genes])
        ranked.groups.add(rows=members.rows.tolist())
        group = response.groups.add(genes=[ids[row] for row in members.rows.tolist()])
        if query.sides != (1,):
            group.side = "up" if query.signs[genes[0]] > 0 else "down"
        try:
            alone = Search.of(search.scorer, members, search.ranking)
            validation = figures.describe_list(alone, listing, group, query.rows)
            if validation.testable:
                unselected = validation.p_value_as_best(len(genes) / len(query.rows)) * len(groups)
                tested.append(_Tested(group, genes, unselected))
        except InputError as error:
            response.notes.append(f"Group {number} has no list. {error.cause}")
    _protect(search, tested, listing, response)


def _protect(
    search: Search, tested: list[_Tested], listing: Listing, response: SearchResponse
) -> None:
    """A group is picked for being alike, even out of random genes, so its own p-value flatters it.

    It counts if it is tighter than picking explains, or else as far as the query is significant
    without the groups that beat it. That falls as groups go, so bisection finds the last one.
    """
    tested.sort(key=lambda one: one.group.confidence.p_value)
    query, of_rest = search.query, {0: response.confidence.p_value or 1}

    def fails(place: int) -> bool:
        if place not in of_rest:
            rest = np.delete(
                range(len(query.rows)), np.concatenate([t.genes for t in tested[:place]])
            )
            genes = QueryGenes.of(
                query.source, query.rows[rest], query.signs[rest], query.tested[rest]
            )
            without = Search.of(search.scorer, genes)
            of_rest[place] = without.p_value(without.validate(listing.node))
        return of_rest[place] >= SIGNIFICANT

    passing = 0 if fails(0) else bisect_left(range(len(tested)), True, 1, key=fails)
    for place, (group, _, as_best) in enumerate(tested):
        guard = of_rest[min(tried for tried in of_rest if tried >= min(place, passing))]
        group.confidence.p_value = max(group.confidence.p_value, min(guard, as_best))
        for hit in group.hits if group.confidence.p_value >= SIGNIFICANT else ():
            hit.ClearField("precision")
