"""Refines a query: drop the genes that cross-validation never recovers, add top hits, repeat."""

import numpy as np

from genekin.base.arrays import Ints, union_of_rows
from genekin.base.caller import check_caller
from genekin.base.methods import SIGNIFICANT
from genekin.corpus.tree import COMBINED
from genekin.internal.merge_pb2 import Listing
from genekin.merge.folds import QueryGenes
from genekin.merge.listing.hits import hits_of
from genekin.merge.query import Search, TooFewGenesError
from genekin.merge.scoring import Scorer

_ROUNDS = 2
# A gene is dropped when, withheld, it falls behind this share of the list.
_NEVER_RECOVERED = 0.8
_MOST_ADDED = 2
# A hit joins the query only while the list down to it is at least this precise.
_LEAST_PRECISION = 0.5


def refined_fits(scorer: Scorer, query: QueryGenes) -> tuple[Ints, Ints]:
    """Rows and signs of the refined query, and then of each fold's training genes, refined alone.

    Refining inside every fold means that the confidence comes from genes that it never saw.
    """
    # A withheld gene that comes back as a hit must not go on to vote for itself.
    refined = [
        np.setdiff1d(_refine(scorer, query.rows[fit != 0]), query.rows[fit == 0])
        for fit in query.fits
    ]
    rows = union_of_rows(refined)
    return rows, np.array([np.isin(rows, members) for members in refined], np.int64)


def _refine(scorer: Scorer, rows: Ints) -> Ints:
    listing = Listing(top=_MOST_ADDED, hide_paralogs=True)
    for _ in range(_ROUNDS):
        check_caller()
        try:
            search = Search.of(scorer, QueryGenes.of(scorer.source, rows))
        except TooFewGenesError:
            break
        validation, rows = search.validate(COMBINED), search.query.rows
        # Without a signal there is nothing to steer by.
        if validation.p_value_by_data >= SIGNIFICANT:
            break
        kept = rows[validation.ranks <= _NEVER_RECOVERED * len(validation.node.genes)]
        hits = hits_of(search, validation, listing)
        assert hits.precision is not None
        added = hits.rows[hits.precision >= _LEAST_PRECISION]
        if len(kept) == len(rows) and not len(added):
            break
        rows = np.append(kept, added)
    return rows
