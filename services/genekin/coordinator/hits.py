"""One search's hits, as its analyses take them. All of them then describe the same search."""

from collections.abc import Sized
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from genekin.base import limits
from genekin.base.errors import InputError
from genekin.base.memo import cached_property
from genekin.base.methods import ALL
from genekin.coordinator import search
from genekin.coordinator.analysis import best_orthologs, sign
from genekin.coordinator.backends import Backends
from genekin.internal.common_pb2 import Array, GeneRows
from genekin.v1.annotation_pb2 import (
    CohesionRequest,
    CohesionResponse,
    EnrichRequest,
    EnrichResponse,
)
from genekin.v1.explain_pb2 import ExplainRequest
from genekin.v1.ranking_pb2 import Hit, SearchRequest, SearchResponse
from genekin.v1.tfbs_pb2 import MotifsRequest, MotifsResponse

# Further down, a list is mostly noise: it would dilute a motif, and its network cannot be read.
LEADING_HITS = 200

_Question = EnrichRequest | CohesionRequest | MotifsRequest | ExplainRequest
_Test = TypeVar("_Test", EnrichResponse, CohesionResponse, MotifsResponse)


def leading_count(request: CohesionRequest | MotifsRequest) -> int:
    if request.HasField("most_hits") and request.most_hits < 1:
        raise InputError("A test needs one hit or more.")
    limits.check_limit(request.most_hits, limits.QUERY_GENES, "hits to test", "Ask for fewer.")
    return request.most_hits or LEADING_HITS


@dataclass(frozen=True)
class Hits:
    backends: Backends
    request: SearchRequest
    found: SearchResponse
    # Rows of every gene that could have been listed. A stored search no longer has them.
    eligible: Array | None = None

    @classmethod
    def search(cls, backends: Backends, request: SearchRequest) -> Self:
        ranked = search.rank(backends, request, eligible=True)
        return cls(backends, request, ranked.response, ranked.eligible_rows)

    @classmethod
    def of(cls, backends: Backends, question: _Question, most: int, *replaced: Sized) -> Self:
        """Run `hits_of` as far down as `most` hits need. It takes the place of some lists."""
        if any(replaced):
            raise InputError("A search's hits bring their own list. Give the search or the genes.")
        asked = SearchRequest(species=question.species)
        asked.MergeFrom(question.hits_of)
        # One more tells whether the list goes on.
        needed = most + 1 + limits.QUERY_GENES * asked.include_query
        asked.top = min(limits.top_of(asked) or needed, needed)
        asked.all_hits = asked.split = False
        return cls.search(backends, asked)

    @property
    def species(self) -> str:
        """That of the hits."""
        return self.found.node if self.request.own_genes else self.found.species

    @property
    def use_prior_knowledge(self) -> bool:
        return self.found.evidence == ALL

    @cached_property
    def listed(self) -> list[Hit]:
        return [hit for hit in self.found.hits if not hit.in_query]

    def leading(self, most: int) -> GeneRows:
        if not self.listed:
            raise InputError("The search has no hits to analyse. Loosen its filters.")
        ids = [hit.gene_id for hit in self.listed[:most]]
        return self.backends.resolve_list(self.species, ids).genes

    @cached_property
    def query(self) -> GeneRows:
        ids = [gene.gene_id for gene in self.found.query.used]
        return self.backends.resolve_list(self.found.species, ids).genes

    @cached_property
    def query_among_hits(self) -> list[int]:
        """The query's rows in the hits' species: if that is another, those of its orthologs."""
        if self.species == self.query.species:
            return self.query.rows[:]
        rows = best_orthologs(self.backends, self.query.species, self.query.rows)[self.species]
        distinct: list[int] = np.unique(rows[rows >= 0]).tolist()
        return distinct

    def sign(self, answer: _Test, tested: GeneRows, not_independent: str = "") -> _Test:
        """`not_independent` says why prior knowledge biases a test of terms or literature."""
        sign(self.backends, answer, self.species, self.found.query)
        answer.hits_tested = len(tested.rows)
        if answer.hits_tested < len(self.listed):
            answer.notes.append(f"Only the first {answer.hits_tested:,} hits were tested.")
        if self.use_prior_knowledge and not isinstance(answer, MotifsResponse):
            answer.not_independent = True
            answer.notes.append(not_independent)
        return answer
