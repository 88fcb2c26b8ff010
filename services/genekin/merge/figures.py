"""A search's precision and p-values, as users get them."""

import numpy as np

from genekin.base.arrays import Ints
from genekin.base.methods import ALL, DATA, KNOWLEDGE, SIGNIFICANT
from genekin.corpus.tree import COMBINED
from genekin.internal.merge_pb2 import Listing
from genekin.merge.cross_validation import Validation
from genekin.merge.listing.hits import hits_of
from genekin.merge.listing.messages import described
from genekin.merge.query import Search, why_empty
from genekin.v1.ranking_pb2 import (
    Confidence,
    Group,
    KindPrecision,
    Node,
    SearchResponse,
    SetEvaluation,
    SetRanking,
)

_UNTESTED = "too few independent genes to cross-validate"


def describe_tree(search: Search, chosen: Validation, into: SearchResponse | SetEvaluation) -> None:
    """Every node's figures and every kind's, and the chosen node's confidence."""
    set_confidence(search, chosen, into.confidence)
    for name, node in search.fits.nodes.items():
        summary = into.nodes.add(name=name, parent=node.parent)
        if not len(node.genes):
            summary.skipped = why_empty(search.scorer, node)
            continue
        validation = chosen if node is chosen.node else search.validate(name)
        _summarise(validation, summary)
        if validation.testable:
            summary.p_value = search.p_value(validation)
    tree = search.fits.corpus.tree
    signals = {n.name for n in into.nodes if n.HasField("p_value") and n.p_value < SIGNIFICANT}
    clades = [tree, *(clade for clade, _ in tree.walk())]
    for summary, clade in zip(into.nodes, clades, strict=True):
        summary.supporting_species.extend(name for name in clade.species if name in signals)
    for name, validation in search.validate_kinds().items():
        _summarise(validation, into.kinds.add(kind=name, prior_knowledge=name in KNOWLEDGE))


def withdraw(response: SearchResponse, reason: str) -> None:
    """Take back every figure, where they would be taken for those of another list."""
    response.ClearField("confidence")
    for node in response.nodes:
        node.ClearField("p_value")
        node.ClearField("supporting_species")
    summaries: list[Node | KindPrecision] = [*response.nodes, *response.kinds]
    for summary in summaries:
        summary.skipped = summary.skipped or reason
        summary.ClearField("average_precision")
        summary.ClearField("precision_at_half_recall")
        summary.ClearField("chance_precision")


def set_confidence(search: Search, validation: Validation, confidence: Confidence) -> None:
    if not validation.testable:
        return
    recovery, found = validation.recovery, len(validation.recovery.places)
    _set_precision(validation, confidence)
    below_knowledge = search.fits.evidence == ALL and validation.node.name != COMBINED
    confidence.evidence = DATA if below_knowledge else search.fits.evidence
    confidence.p_value = search.p_value(validation)
    confidence.families = validation.units
    confidence.suggested_length = int(recovery.places[recovery.half]) + recovery.half + 1
    confidence.recall.extend((np.arange(1, found + 1) / found).tolist())
    confidence.precision.extend(recovery.precision.tolist())


def _summarise(validation: Validation, into: Node | KindPrecision) -> None:
    into.query_genes, into.ranked_genes = validation.query_genes, len(validation.node.genes)
    if validation.testable:
        _set_precision(validation, into)
    else:
        into.skipped = _UNTESTED


def _set_precision(validation: Validation, into: Node | KindPrecision | Confidence) -> None:
    recovery = validation.recovery
    precision = recovery.precision.tolist()
    into.average_precision = sum(precision) / len(precision)
    into.precision_at_half_recall = precision[recovery.half]
    into.chance_precision = recovery.chance


def describe_list(
    search: Search, listing: Listing, into: Group | SetRanking, excluded: Ints | None = None
) -> Validation:
    """One node's confidence and hits, without the rest of the tree."""
    validation = search.validate(listing.node)
    set_confidence(search, validation, into.confidence)
    described(search, hits_of(search, validation, listing, excluded)).append_to(into, "hits")
    return validation
