from itertools import product

import numpy as np

from genekin.base.arrays import Floats, Ints, places_of
from genekin.base.errors import CorpusError
from genekin.base.memo import cached_property
from genekin.base.methods import EXPRESSION
from genekin.base.scores import FitScores
from genekin.corpus.assays import Assay, Factors
from genekin.corpus.corpus import Corpus
from genekin.internal import search_pb2 as pb
from genekin.search import coherence, explanation, factors, partners, recommender
from genekin.v1.explain_pb2 import Explanation


class SearchService:
    """The worker of one species. It opens no other species' data."""

    def __init__(self, corpus: Corpus, species: str) -> None:
        self.corpus = corpus
        self.species = corpus.find_species(species)

    def warm(self) -> None:
        for method, assay in product(("network", "msgr"), self.species.assays.values()):
            if method == "msgr" and assay.name != EXPRESSION:
                continue
            request = pb.ScoreRequest(
                corpus_version=self.corpus.version,
                species=self.species.name,
                method=method,
                assays=[assay.name],
                rows=assay.rows[:1].tobytes(),
                weights=np.float32(1).tobytes(),
            )
            self.Score(request)
        gene = self.corpus.gene_rows(self.species, [0])
        self.Correlate(pb.CorrelateRequest(gene=gene))
        self.Explain(pb.ExplainQuery(genes=gene, signs=[1]))

    def Score(self, request: pb.ScoreRequest) -> pb.Scores:
        self._check(request.corpus_version, request.species)
        rows = np.frombuffer(request.rows, np.int32)
        if rows.size and not -1 <= rows.min() <= rows.max() < self.species.measured:
            raise CorpusError(f"A request names gene rows that {self.species.name} does not have.")
        weights = np.frombuffer(request.weights, np.float32).reshape(-1, len(rows))
        response = pb.Scores(species=self.species.name)
        for name in request.assays:
            assay = self.species.assays[name]
            places = self._places[assay][rows]
            if request.method == "msgr":
                scores = self._recommend(assay, places, weights, request)
            else:
                scores = factors.score(self._factors[assay], places, weights)
            codes, steps = FitScores.of(scores)
            response.codes.append(codes.tobytes())
            response.steps.append(steps.tobytes())
        return response

    def Correlate(self, request: pb.CorrelateRequest) -> pb.Correlates:
        self._check(request.gene.corpus_version, request.gene.species)
        return partners.top_correlates(self.species, request)

    def Explain(self, request: pb.ExplainQuery) -> Explanation:
        self._check(request.genes.corpus_version, request.genes.species)
        return explanation.explain(self.species, self._chances, request)

    @cached_property
    def _chances(self) -> list[coherence.Chance]:
        return [coherence.chance_in(study) for study in self.species.studies]

    def _check(self, version: str, species: str) -> None:
        if self.corpus.checked_species(version, species) is not self.species:
            raise CorpusError(
                f"A request for {species} reached the worker of {self.species.name}. "
                "Correct GENEKIN_SEARCH_ADDRESSES."
            )

    @cached_property
    def _factors(self) -> dict[Assay, Factors]:
        return {assay: factors.padded(assay.factors) for assay in self.species.assays.values()}

    @cached_property
    def _places(self) -> dict[Assay, Ints]:
        return {a: places_of(a.rows, self.species.measured) for a in self.species.assays.values()}

    def _recommend(
        self, assay: Assay, places: Ints, weights: Floats, request: pb.ScoreRequest
    ) -> Floats:
        chosen = set(request.studies)
        usable = np.repeat(
            [not chosen or study.info.name in chosen for study in assay.studies],
            [study.info.samples for study in assay.studies],
        )
        if request.drop_samples:
            order = np.random.default_rng(0).permutation(len(usable))
            usable[order[: min(int(request.drop_samples * len(usable)), len(usable) - 1)]] = False
        signs = np.sign(weights.compress(places >= 0, axis=1)).astype(np.int8)
        scores = recommender.score(assay.ranks, len(assay.rows), places[places >= 0], signs, usable)
        return scores[:, self._places[assay][assay.rows_in(chosen)]] if chosen else scores
