"""Says in plain words what a search found, and what a reader should be wary of."""

from collections.abc import Iterator

from genekin.base.wording import counted, examples
from genekin.v1.corpus_pb2 import CorpusInfo
from genekin.v1.ranking_pb2 import SearchRequest, SearchResponse

SIGNIFICANCE = 0.05
# Chen et al. 2007 call a list highly precise from 20% at half recall, and moderate from 2%.
_STRENGTHS = ((0.2, "Strong"), (0.02, "Moderate"), (0.0, "Weak"))
_FEW_FAMILIES = 5
# A gene is thinly measured when under this share of its species' studies has it.
_THIN = 1 / 3


def verdict(response: SearchResponse) -> str:
    confidence = response.confidence
    if not confidence.HasField("p_value"):
        return (
            "Not tested. Cross-validation needs genes from at least two paralog families in this "
            "list, so the ranking comes with no measure of trust. Add related genes to get one."
        )
    p_value = "p < 1e-10" if confidence.p_value < 1e-10 else f"p = {confidence.p_value:.2g}"
    if confidence.p_value >= SIGNIFICANCE:
        return (
            "No signal beyond chance. Withheld query genes come back no sooner than random genes "
            f"would ({p_value}), so treat the hits as guesses."
        )
    precision, length = confidence.precision_at_half_recall, confidence.suggested_length
    strength = next(word for least, word in _STRENGTHS if precision >= least)
    advice = (
        "Only part of the query holds together: read the first few hits, and their support."
        if strength == "Weak"
        else f"Read at least the first {counted(length, 'hit')}."
    )
    return (
        f"{strength} signal. When withheld, half of the query genes come back within the top "
        f"{length:,}: a precision of {_percent(precision)} against "
        f"{_percent(confidence.chance_precision)} by chance ({p_value}). {advice}"
    )


def notes(corpus: CorpusInfo, request: SearchRequest, response: SearchResponse) -> Iterator[str]:
    if response.missing_species:
        missing = ", ".join(response.missing_species)
        yield f"This ranking is partial: the workers of {missing} could not be reached."
    if request.study or request.tag:
        yield "A search on chosen studies runs msgr, since the network is built from all of them."
    if 0 < response.confidence.families < _FEW_FAMILIES:
        yield (
            f"The query has only {response.confidence.families} gene families, so its precision "
            "figures are rough."
        )
    studies = next(len(s.studies) for s in corpus.species if s.name == response.species)
    used = response.query.used
    if unmeasured := [gene.symbol for gene in used if not gene.studies_measured]:
        yield f"Not measured in {response.species}, so by orthology only: {examples(unmeasured)}."
    if thin := [gene.symbol for gene in used if 0 < gene.studies_measured < _THIN * studies]:
        rests = "The query rests on thinly measured genes" if 2 * len(thin) >= len(used) else ""
        yield (
            f"{rests or 'Some query genes are thinly measured'}, each in under a third of the "
            f"{studies} {response.species} studies: {examples(thin)}."
        )
    if response.looks_mixed and not request.split:
        yield "The query looks like a mix of groups. Split it to search each group on its own."
    if len(response.groups) == 1 and not response.outliers:
        yield "The query does not fall into separate groups, so it stays whole."
    if request.anticorrelated:
        yield "The hits move against the query; the confidence is that of the query itself."
    if not response.hits:
        yield "No gene passes the filters."


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 else f"{100 * share:.2g}%"
