from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from genekin.base.errors import GenekinError
from genekin.base.methods import DATA, LEAST_GENES
from genekin.corpus.corpus import Corpus
from genekin.corpus.tree import COMBINED
from genekin.internal import merge_pb2 as pb
from genekin.internal.common_pb2 import GeneRows
from genekin.merge import answers, sets, vectors
from genekin.merge.scoring import Scorer
from genekin.rpc.fan_out import FanOut
from genekin.v1.ranking_pb2 import BatchResponse, EvaluateResponse
from genekin.v1.similarity_pb2 import EmbeddingResponse, SimilarityResponse

if TYPE_CHECKING:
    from genekin.internal.search_pb2_grpc import SearchStub


class MergeService:
    def __init__(
        self, corpus: Corpus, workers: Mapping[str, SearchStub], fan_out: FanOut = map
    ) -> None:
        self.corpus = corpus
        self._workers, self._fan_out = workers, fan_out

    def warm(self) -> None:
        """Rank a made-up query with each method."""
        source = self.corpus.expressed[0]
        rows = range(min(source.measured, 8))
        request = pb.RankRequest(
            plan=pb.Plan(corpus_version=self.corpus.version, species=source.name, evidence=DATA),
            listing=pb.Listing(node=COMBINED, top=10),
            rows=rows,
            signs=[1] * len(rows),
            added=[False] * len(rows),
        )
        for request.plan.method in LEAST_GENES:
            # The workers may start later.
            with suppress(GenekinError):
                self.Rank(request)

    def Rank(self, request: pb.RankRequest) -> pb.Ranked:
        return answers.rank(self._scorer(request.plan), request)

    def RankSets(self, request: pb.SetsRequest) -> BatchResponse:
        return sets.rank_sets(self._scorer(request.plan), request)

    def EvaluateSets(self, request: pb.SetsRequest) -> EvaluateResponse:
        return sets.evaluate_sets(self._scorer(request.plan), request)

    def Embed(self, request: GeneRows) -> EmbeddingResponse:
        source = self.corpus.checked_species(request.corpus_version, request.species)
        return vectors.embedding(self.corpus, source, np.array(request.rows[:]))

    def Compare(self, request: GeneRows) -> SimilarityResponse:
        source = self.corpus.checked_species(request.corpus_version, request.species)
        return vectors.similarity(self.corpus, source, np.array(request.rows[:]))

    def _scorer(self, plan: pb.Plan) -> Scorer:
        source = self.corpus.checked_species(plan.corpus_version, plan.species)
        return Scorer(self.corpus, source, plan, self._workers, self._fan_out)
