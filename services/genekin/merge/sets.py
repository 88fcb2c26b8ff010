"""Many gene sets in one call. A set that cannot be searched says why, and the rest go on."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from genekin.base.arrays import Ints, union_of_rows
from genekin.base.caller import check_caller
from genekin.base.errors import InputError
from genekin.corpus.tree import COMBINED
from genekin.internal.merge_pb2 import Listing, SetsRequest
from genekin.merge import figures
from genekin.merge.folds import FOLDS, QueryGenes
from genekin.merge.listing.hits import choose_hits
from genekin.merge.listing.messages import bare
from genekin.merge.query import Search, why_empty
from genekin.merge.scoring import Scorer
from genekin.v1.ranking_pb2 import BatchResponse, EvaluateResponse, SetEvaluation, SetRanking

Result = TypeVar("Result", SetRanking, SetEvaluation)

# Sets scored in one pass over the data: as many as a search has fits.
_SETS_AT_ONCE = FOLDS + 1


def rank_sets(scorer: Scorer, request: SetsRequest) -> BatchResponse:
    response, listing = BatchResponse(), request.listing
    sets = _with_results(request, response.results.add)
    if request.details:
        _search_each(scorer, sets, lambda s, result: figures.describe_list(s, listing, result))
    else:
        for start in range(0, len(sets), _SETS_AT_ONCE):
            _rank_together(scorer, sets[start : start + _SETS_AT_ONCE], listing)
    return response


def evaluate_sets(scorer: Scorer, request: SetsRequest) -> EvaluateResponse:
    def describe(search: Search, result: SetEvaluation) -> None:
        figures.describe_tree(search, search.validate(COMBINED), result)
        result.skipped = result.nodes[0].skipped

    response = EvaluateResponse()
    _search_each(scorer, _with_results(request, response.results.add), describe)
    return response


def _with_results(request: SetsRequest, add: Callable[[], Result]) -> list[tuple[Ints, Result]]:
    pairs = [(np.array(genes.rows[:], np.int32), add()) for genes in request.sets]
    return [(rows, result) for rows, result in pairs if len(rows)]


def _search_each(
    scorer: Scorer,
    sets: Sequence[tuple[Ints, Result]],
    describe: Callable[[Search, Result], object],
) -> None:
    for rows, result in sets:
        check_caller()
        try:
            describe(Search.of(scorer, QueryGenes.of(scorer.source, rows)), result)
        except InputError as error:
            result.skipped = error.cause


def _rank_together(
    scorer: Scorer, sets: Sequence[tuple[Ints, SetRanking]], listing: Listing
) -> None:
    """Bare rankings of several sets, as the fits of one pass."""
    rows = union_of_rows([genes for genes, _ in sets])
    together = scorer.score(rows, np.array([np.isin(rows, genes) for genes, _ in sets], np.int64))
    for number, (_, result) in enumerate(sets):
        fit = together.alone(number)
        node = fit.nodes[listing.node]
        if not len(node.genes):
            result.skipped = f"{node.name} has no list: {why_empty(scorer, node)}."
            continue
        hits = choose_hits(fit, node, fit.scores(node)[0], fit.rows, listing)
        bare(scorer.source, hits).append_to(result, "hits")
