"""One method for each command. Its keywords, as `locals()`, are the fields of its request."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from inspect import signature
from typing import TYPE_CHECKING, Any, Self

from genekin.base.errors import Advice, InputError, choose
from genekin.base.memo import cached_property
from genekin.base.wording import examples
from genekin.client.arguments import (
    Genes,
    GeneSets,
    GeneTable,
    Names,
    Top,
    named_lists,
    same_arguments_as,
    table_bytes,
)
from genekin.client.preparation import Prepared, Request
from genekin.client.results.annotation import (
    CohesionResult,
    EnrichResult,
    EvaluatePredictionResult,
    PredictResult,
)
from genekin.client.results.common import GeneList, IdentifyResult, OrthologsResult, ResolveResult
from genekin.client.results.corpus import CorpusInfo
from genekin.client.results.evaluation import EvaluateResult
from genekin.client.results.motifs import MotifsResult
from genekin.client.results.ranking import BatchResult, Rankings, SearchResult
from genekin.client.results.reports import ReportResult
from genekin.client.results.studies import ExplainResult, PartnersResult
from genekin.client.results.vectors import EmbeddingResult, SimilarityResult
from genekin.coordinator.chunks import chunks
from genekin.v1 import (
    annotation_pb2,
    corpus_pb2,
    explain_pb2,
    gene_list_pb2,
    identify_pb2,
    orthology_pb2,
    partners_pb2,
    ranking_pb2,
    similarity_pb2,
    tfbs_pb2,
)

if TYPE_CHECKING:
    from genekin.client.comparison import Comparison
    from genekin.client.jobs import Jobs
    from genekin.v1.coordinator_pb2_grpc import CoordinatorStub

Search = SearchResult | ranking_pb2.SearchRequest

# By the methods that a job can stand in for.
_REQUESTS: dict[str, Any] = {
    "search": ranking_pb2.SearchRequest,
    "report": ranking_pb2.SearchRequest,
    "batch": ranking_pb2.BatchRequest,
    "evaluate": ranking_pb2.EvaluateRequest,
}


class Client:
    """A connection to one corpus, from `genekin.connect`. Threads may share it.

    Every method takes `species`, whose default is the corpus' first. Genes are a list of symbols,
    aliases, ids or GO terms, or a table that names them: a data frame, or a file's Path.
    """

    def __init__(self, coordinator: CoordinatorStub, close: Callable[[], object] = lambda: None):
        self.coordinator = coordinator
        self.close = close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def corpus(self) -> CorpusInfo:
        """The species, studies and version of the corpus."""
        return CorpusInfo(self.coordinator.GetCorpus(corpus_pb2.CorpusRequest()))

    def search(
        self,
        genes: Genes,
        *,
        species: str = "",
        evidence: str = "",
        method: str = "",
        node: str = "",
        top: Top = 100,
        added: Names = (),
        down: Genes = (),
        include_query: bool = False,
        hide_paralogs: bool = False,
        coding_only: bool = False,
        gene_type: str | Iterable[str] = (),
        candidates: Genes | None = None,
        region: str = "",
        expressed_in: str = "",
        own_genes: bool = False,
        anticorrelated: bool = False,
        split: bool = False,
        refine: bool = False,
        ranking: Genes = (),
        background: Genes = (),
        study: str | Iterable[str] = (),
        tag: str | Iterable[str] = (),
        allow_partial: bool = False,
        column: str = "",
        signed: str = "",
        contrast: str = "",
        max_padj: float | None = None,
        min_fold: float | None = None,
        rank_by: str = "",
    ) -> SearchResult:
        """Rank the genome by how likely each gene is to belong with `genes`.

        Args:
            genes: Symbols, aliases, ids or GO terms; or a data frame or a file's Path, such as a
                whole differential-expression table.
            species: Whose genes they are. Default: the corpus' first species.
            evidence: "data" (the default) is every assay, "expression" that one alone, and "all"
                adds interaction networks and shared papers.
            method: "network" (the default), or "msgr", the method of Chen et al. (2007).
            node: List a species or an ancestor of the tree, in place of "combined".
            top: How many hits, or "all".
            added: Genes that were taken from this query's own hits. They vote, and are not tested.
            down: Genes that move against `genes`.
            include_query: List the query's genes too.
            hide_paralogs: Leave out paralogs of the query.
            coding_only: List protein-coding genes only.
            gene_type: List these gene types only.
            candidates: List these genes only. Each keeps its `genome_rank`.
            region: List only the genes there, as in "chr20:40000000-45000000".
            expressed_in: List only genes that are expressed in this tissue or cell type.
            own_genes: At a species node, list that species' own genes.
            anticorrelated: List the genes that move against the query.
            split: Divide a mixed query into `groups`, name them, and search each.
            refine: Drop the genes that do not fit, add top hits, and search again.
            ranking: Other evidence to merge in: genes, best first.
            background: The genes that could have been in the query, against which groups are
                named. Default: those that the table tested.
            study: Use these studies only.
            tag: Use only the studies with these tags.
            allow_partial: Go on when a server cannot reach one species' workers.
            column: The table's column that names the genes.
            signed: The table's column that says which genes go down.
            contrast: Which of the table's clusters or comparisons to read, or "all".
            max_padj: Take the table's rows with an adjusted p-value below this. Default: 0.05.
            min_fold: Take only rows that change this much, up or down: 2 is a log2 change of 1.
            rank_by: The column that orders a table given as `ranking`.
        """
        asked = self._prepare(ranking_pb2.SearchRequest, locals())
        return SearchResult(asked.send(self.coordinator.Search), asked.request, self.coordinator)

    @same_arguments_as(search)
    def report(self, genes: Genes, **options: Any) -> ReportResult:
        """A search with the GO terms, literature and motifs of its hits; `save` writes the page."""
        asked = self.prepare("search", genes, **options)
        report = ReportResult(asked.send(self.coordinator.Report))
        report.search = SearchResult(report.message.search, asked.request, self.coordinator)
        return report

    def batch(
        self,
        sets: GeneSets,
        *,
        species: str = "",
        evidence: str = "",
        method: str = "",
        node: str = "",
        top: Top = 100,
        include_query: bool = False,
        hide_paralogs: bool = False,
        coding_only: bool = False,
        details: bool = False,
    ) -> Rankings:
        """Rank the genome for each set, in the sets' order.

        `sets` maps names to genes, or is a GMT file's Path. With `details`, each set is also
        cross-validated and its hits described. The other options are those of `search`.
        """
        request = self._prepare(ranking_pb2.BatchRequest, locals()).request
        parts = list(chunks(request, self.corpus().message))
        return Rankings(request, lambda: map(BatchResult, map(self.coordinator.Batch, parts)))

    def evaluate(
        self,
        sets: GeneSets | None = None,
        *,
        species: str = "",
        evidence: str = "",
        method: str = "",
        drop_samples: float = 0,
        shuffle_orthologs: float = 0,
    ) -> EvaluateResult:
        """Cross-validate each set at every node, on whole or on deliberately damaged data.

        Args:
            sets: Genes by the name of their set, or a GMT file's Path. Default: `gene_sets()`.
            species, evidence, method: As for `search`.
            drop_samples: The share of each species' samples to leave out, from 0 to 1.
            shuffle_orthologs: The share of ortholog assignments to shuffle, from 0 to 1.
        """
        request = self._prepare(ranking_pb2.EvaluateRequest, locals()).request
        response = ranking_pb2.EvaluateResponse()
        for part in chunks(request, self.corpus().message):
            response.MergeFrom(self.coordinator.Evaluate(part))
        return EvaluateResult(response)

    def compare(
        self,
        other: Client,
        sets: GeneSets | None = None,
        *,
        species: str = "",
        evidence: str = "",
        method: str = "",
    ) -> Comparison:
        """Whether this corpus finds withheld genes better than `other`, set by set.

        The default `sets` are this corpus' `gene_sets()`. Each is cut to the genes that both
        corpora can use, so that both have the same task.
        """
        from genekin.client.comparison import Comparison, on_shared_genes

        species = species or self.corpus().species[0].name
        lists = named_lists(self.gene_sets(species=species) if sets is None else sets)
        options: dict[str, Any] = {"species": species, "evidence": evidence, "method": method}
        both = [kin.evaluate(lists, **options) for kin in (self, other)]
        if changed := on_shared_genes(lists, *both):
            for kin, whole in zip((self, other), both, strict=True):
                again = kin.evaluate(changed.values(), **options)
                for place, result in zip(changed, again.results, strict=True):
                    whole.results[place].message.CopyFrom(result.message)
        return Comparison(*(EvaluateResult(whole.message) for whole in both))

    def gene_sets(
        self, ids: Names = (), *, species: str = "", namespace: str = "", top: Top | None = None
    ) -> dict[str, list[str]]:
        """The genes of GO terms, by each term's id and name.

        Without `ids`, these are the `top` (default 200) terms that suit an evaluation.
        """
        request = self._prepare(annotation_pb2.GeneSetsRequest, locals()).request
        return {each.name: each.genes[:] for each in self.coordinator.GeneSets(request).sets}

    @cached_property
    def jobs(self) -> Jobs:
        """Work that a server does in the background."""
        from genekin.client.jobs import Jobs

        return Jobs(self.coordinator, self.prepare)

    def resolve(self, genes: Genes, *, species: str = "") -> ResolveResult:
        """Which genes some names mean; by default in the species that knows most of them."""
        asked = self._prepare(orthology_pb2.ResolveRequest, locals())
        return ResolveResult(asked.send(self.coordinator.Resolve))

    def read_gene_list(
        self,
        table: GeneTable | bytes,
        *,
        species: str = "",
        role: str = "",
        column: str = "",
        signed: str = "",
        contrast: str = "",
        max_padj: float | None = None,
        min_fold: float | None = None,
        rank_by: str = "",
    ) -> GeneList:
        """The genes of a data frame, of a file's Path, or of its bytes.

        `role` says what they are for, which decides what a table of statistics gives: "query" (the
        default) or "candidates" for the rows that pass the cut-offs, "background" for all that
        were tested, and "ranking" for all of them, best first by the column `rank_by`. The other
        options are those of `search`.
        """
        texts = {"content": table_bytes(table), "column": str(column), "contrast": str(contrast)}
        request = self._prepare(gene_list_pb2.GeneListRequest, locals() | texts).request
        found = GeneList(self.coordinator.ReadGeneList(request))
        if found.columns:
            raise InputError(
                f"These columns name different genes: {examples(found.columns, 12)}.",
                Advice("column"),
            )
        if found.contrasts and not found.genes + found.down and not contrast:
            raise InputError(
                f"The table holds several comparisons: {examples(found.contrasts, 12)}.",
                Advice("contrast"),
            )
        if not found.genes + found.down:
            raise InputError(" ".join(["The file or table names no genes.", *found.notes]))
        return found

    def identify(
        self, proteins: Mapping[str, str] | Iterable[tuple[str, str]], *, species: str = ""
    ) -> IdentifyResult:
        """The gene that each protein, given as a name and a sequence, most likely belongs to."""
        request = identify_pb2.IdentifyRequest(species=species)
        for name, sequence in proteins.items() if isinstance(proteins, Mapping) else proteins:
            request.proteins.add(name=name, sequence=sequence)
        return IdentifyResult(self.coordinator.Identify(request))

    def orthologs(self, genes: Genes, *, species: str = "") -> OrthologsResult:
        """Each gene's orthologs in every other species."""
        asked = self._prepare(orthology_pb2.OrthologsRequest, locals())
        return OrthologsResult(asked.send(self.coordinator.Orthologs))

    def similarity(self, genes: Genes, *, species: str = "") -> SimilarityResult:
        """A symmetric matrix of how alike `genes` are: the cosines of their `embedding`."""
        asked = self._prepare(similarity_pb2.VectorsRequest, locals())
        return SimilarityResult(asked.send(self.coordinator.Similarity))

    def embedding(self, genes: Genes, *, species: str = "") -> EmbeddingResult:
        """Each gene's unit vector, from all the data of all species."""
        asked = self._prepare(similarity_pb2.VectorsRequest, locals())
        return EmbeddingResult(asked.send(self.coordinator.Embedding))

    def enrich(
        self,
        genes: Genes = (),
        *,
        species: str = "",
        hits_of: Search | None = None,
        background: Genes = (),
        sets: GeneSets = (),
        namespace: str = "",
        top: Top | None = None,
        column: str = "",
        contrast: str = "",
        max_padj: float | None = None,
        min_fold: float | None = None,
    ) -> EnrichResult:
        """The GO terms that `genes` share more often than chance would give.

        Args:
            genes: The list, or a differential-expression table, which is read as for `search`.
            hits_of: In place of `genes`, a search whose hits are tested against all that it ranks.
            background: The genes that could have been in the list. Default: those that the table
                tested, or else every annotated gene.
            sets: Test these in place of GO terms.
            namespace: "process", "function" or "component". Default: all.
            top: How many terms, or "all". Default: the significant ones, and at least 20.
        """
        asked = self._prepare(annotation_pb2.EnrichRequest, locals())
        return EnrichResult(asked.send(self.coordinator.Enrich))

    def predict(
        self,
        genes: Genes = (),
        *,
        species: str = "",
        method: str = "",
        namespace: str = "",
        top: int | None = None,
        unannotated: bool = False,
        new_only: bool = False,
    ) -> PredictResult:
        """Likely GO terms for each of `genes`, from the annotations of genes like it.

        Args:
            method: "network" (the default), "association" or "sequence".
            namespace: "process", "function" or "component". Default: all.
            top: How many terms for each gene. Default: 10, or 3 with `unannotated`.
            unannotated: In place of `genes`, predict for every gene that has no annotation.
            new_only: Leave out the terms that a gene already has.
        """
        asked = self._prepare(annotation_pb2.PredictRequest, locals())
        return PredictResult(asked.send(self.coordinator.Predict))

    def evaluate_prediction(
        self, *, species: str = "", method: str = "", namespace: str = "", weights_from: str = ""
    ) -> EvaluatePredictionResult:
        """A prediction method's accuracy on genes whose annotations are withheld.

        For the method "sequence", `weights_from` names another species to learn the weights on.
        """
        asked = self._prepare(annotation_pb2.EvaluatePredictionRequest, locals())
        return EvaluatePredictionResult(asked.send(self.coordinator.EvaluatePrediction))

    def cohesion(
        self,
        genes: Genes = (),
        *,
        species: str = "",
        hits_of: Search | None = None,
        most_hits: int | None = None,
        sets: GeneSets = (),
        near: Names = (),
        all_pairs: bool = False,
    ) -> CohesionResult:
        """How the literature ties `genes` together.

        Args:
            hits_of: In place of `genes` and `near`, a search's leading hits and its query.
            most_hits: How many of those hits to test. Default: 200.
            sets: Further lists, each tested alone and against every other.
            near: Also say how close the literature puts each of `genes` to these.
            all_pairs: List every pair's similarity, linked or not.
        """
        asked = self._prepare(annotation_pb2.CohesionRequest, locals())
        return CohesionResult(asked.send(self.coordinator.Cohesion))

    def motifs(
        self,
        genes: Genes = (),
        *,
        species: str = "",
        hits_of: Search | None = None,
        most_hits: int | None = None,
        background: Genes = (),
        top: Top | None = None,
        motif: str | Iterable[str] = (),
        sites: bool = False,
        min_score: float | None = None,
    ) -> MotifsResult:
        """The binding motifs that the promoters of `genes` share.

        Args:
            hits_of: In place of `genes`, a search whose leading hits are tested.
            most_hits: How many of those hits to test. Default: 200.
            background: The genes that could have been in the list. Default: those that the table
                tested, or else all that have a promoter.
            top: How many motifs, or "all". Default: 20.
            motif: List these motifs only, by id or name.
            sites: Also say where the motifs match.
            min_score: The least score of a site, from 0 to 1. Default: each motif's cutoff.
        """
        asked = self._prepare(tfbs_pb2.MotifsRequest, locals())
        return MotifsResult(asked.send(self.coordinator.Motifs))

    def partners(
        self,
        gene: Genes | int,
        with_species: str = "",
        *,
        species: str = "",
        ortholog: str = "",
        probe: str = "",
        top_percent: float | None = None,
    ) -> PartnersResult:
        """The genes that follow `gene`, and whose orthologs follow its ortholog `with_species`.

        Args:
            with_species: Default: of the species that measure an ortholog, the best sampled.
            ortholog: The gene's ortholog there. Default: the best supported.
            probe: Use only this probe of the gene.
            top_percent: How much of each species' list to keep. Default: 1.
        """
        genes = [gene] if isinstance(gene, int) else gene
        asked = self._prepare(partners_pb2.PartnersRequest, locals() | {"genes": genes})
        return PartnersResult(asked.send(self.coordinator.Partners))

    def explain(
        self,
        genes: Genes = (),
        *,
        species: str = "",
        hits_of: Search | None = None,
        down: Genes = (),
        hits: Genes = (),
        top: Top | None = None,
        samples: int | None = None,
        in_species: str | Iterable[str] = (),
    ) -> ExplainResult:
        """The studies and samples in which `genes` move together, and values for a heatmap.

        Args:
            hits_of: In place of `genes`, `down` and `hits`, a search to explain.
            down: Genes that move against `genes`.
            hits: Genes to show below the query. Default: the top 20 of a search.
            top: How many studies for each species, or "all". Default: 20.
            samples: How many samples for each species. Default: 40.
            in_species: Use these species' studies only.
        """
        asked = self._prepare(explain_pb2.ExplainRequest, locals())
        return ExplainResult(asked.send(self.coordinator.Explain))

    def prepare(self, method: str, /, *genes: Any, **options: Any) -> Prepared[Any]:
        """The request of `search`, `report`, `batch` or `evaluate`, without sending it."""
        name = choose("kind of job", method, _REQUESTS)
        call = signature(getattr(self, name)).bind(*genes, **options)
        call.apply_defaults()
        return self._prepare(_REQUESTS[name], call.arguments)

    def _prepare(self, kind: type[Request], given: dict[str, Any]) -> Prepared[Request]:
        if kind is ranking_pb2.EvaluateRequest and given["sets"] is None:
            given = given | {"sets": self.gene_sets(species=given["species"])}
        return Prepared(kind, given, self.read_gene_list)
