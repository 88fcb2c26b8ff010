import numpy as np
import pytest

from genekin.base.errors import CorpusError
from genekin.base.methods import EXPRESSION
from genekin.internal.search_pb2 import ScoreRequest
from genekin.search.service import SearchService


@pytest.fixture(scope="module")
def worker(example):
    return SearchService(example, "human")


def score(worker, method, rows):
    request = ScoreRequest(
        corpus_version=worker.corpus.version,
        species=worker.species.name,
        method=method,
        assays=[EXPRESSION],
        rows=np.int32(rows).tobytes(),
        weights=np.ones(len(rows), np.float32).tobytes(),
    )
    return worker.Score(request)


@pytest.mark.parametrize("method", ["network", "msgr"])
def test_a_row_that_the_species_lacks_is_refused(worker, method):
    for row in (-2, worker.species.measured):
        with pytest.raises(CorpusError, match="gene rows that human does not have"):
            score(worker, method, [0, 1, row])


@pytest.mark.parametrize("method", ["network", "msgr"])
def test_a_gene_with_no_ortholog_changes_no_score(worker, method):
    rows = worker.species.assays[EXPRESSION].rows[:3].tolist()
    alone = score(worker, method, rows)
    assert any(alone.steps[0])
    assert score(worker, method, [*rows, -1]) == alone
