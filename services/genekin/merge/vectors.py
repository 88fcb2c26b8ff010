"""Genes' vectors and their similarities, for users' own models."""

from contextvars import Context
from threading import Lock
from typing import TypeVar

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.factorisation import unit_rows
from genekin.base.limits import NUMBER_BYTES, check_answer
from genekin.base.memo import kept_with_first
from genekin.corpus.assays import Factors
from genekin.corpus.corpus import Corpus, Species
from genekin.v1.similarity_pb2 import EmbeddingResponse, SimilarityResponse

Response = TypeVar("Response", EmbeddingResponse, SimilarityResponse)

DIMENSIONS = 512
_ONE_AT_A_TIME = Lock()


def leading(vectors: Floats) -> Factors:
    """What is kept of the space that the graph is made in."""
    return Factors.of(vectors[:, :DIMENSIONS])


def embedding(corpus: Corpus, source: Species, rows: Ints) -> EmbeddingResponse:
    check_answer(len(rows) * DIMENSIONS, "numbers", NUMBER_BYTES)
    return _with_rows(EmbeddingResponse(), source, rows, _vectors(corpus, source, rows))


def similarity(corpus: Corpus, source: Species, rows: Ints) -> SimilarityResponse:
    check_answer(len(rows) ** 2, "numbers", NUMBER_BYTES)
    vectors = _vectors(corpus, source, rows)
    above = np.triu(vectors @ vectors.T, 1).clip(-1, 1)
    return _with_rows(SimilarityResponse(), source, rows, above + above.T + np.eye(len(rows)))


def _vectors(corpus: Corpus, source: Species, rows: Ints) -> Floats:
    if not (factors := source.embedding):
        # It takes seconds and much memory, so it is done once, and finished if its caller leaves.
        with _ONE_AT_A_TIME:
            factors = Context().run(_worked_out, corpus, source)
    return unit_rows(factors.values(rows))


@kept_with_first(64)
def _worked_out(corpus: Corpus, source: Species) -> Factors:
    """Format 1 kept only the graph."""
    from genekin.merge.space import gene_vectors

    return leading(gene_vectors(corpus, source, source.assays_reaching))


def _with_rows(response: Response, source: Species, rows: Ints, values: Floats) -> Response:
    ids, symbols = source.genes.ids, source.genes.symbols
    for row, numbers in zip(rows.tolist(), values, strict=True):
        response.rows.add(gene_id=ids[row], symbol=symbols[row], values=numbers.tolist())
    return response
