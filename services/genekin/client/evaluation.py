"""What a collection of pathways says about a corpus: the analyses of Chen et al. (2007)."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Any

from genekin.base.errors import Advice, InputError, choose
from genekin.base.progress import Progress, silent
from genekin.client.arguments import GeneSets, named_lists
from genekin.client.client import Client
from genekin.client.precision import (
    Robustness,
    by_node,
    mean_and_error,
    precision_by_node,
    precision_of,
    species_gains,
    tested_nodes,
)
from genekin.client.results.evaluation import EvaluateResult
from genekin.client.results.ranking import Node, SetEvaluation

__all__ = ["precision_by_node", "reaching", "robustness", "species_gains"]

DAMAGE = {"drop_samples": (0.25, 0.5, 0.75, 0.9), "shuffle_orthologs": (0.25, 0.5, 0.75, 1.0)}


def reaching(evaluation: EvaluateResult, node: str) -> EvaluateResult:
    """Only the sets that can be cross-validated at `node`, to compare nodes on the same sets."""
    node = choose("node with figures", node, by_node(evaluation))
    kept = copy(evaluation.message)
    del kept.results[:]
    kept.results.extend(each.message for each in evaluation.results if node in tested_nodes(each))
    return EvaluateResult(kept)


def robustness(
    kin: Client,
    sets: GeneSets,
    whole: EvaluateResult,
    *,
    damage: Mapping[str, Sequence[float]] = DAMAGE,
    progress: Progress = silent,
) -> list[Robustness]:
    """Each node's mean precision as samples are dropped and as orthologs are shuffled.

    `whole` is the evaluation by msgr, on whole data, of those of `sets` that are to be followed.
    """
    if whole.method != "msgr":
        raise InputError("Only msgr can run on damaged data.", Advice("method", "msgr"))
    pairs = named_lists(sets)
    genes = dict(pairs)
    if len(genes) < len(pairs):
        raise InputError("Two sets have the same name. Give each set a name of its own.")
    before = [result for result in whole.results if not result.skipped]
    followed = {result.set: genes[result.set] for result in before}
    rows: list[Robustness] = []
    for kind, shares in damage.items():
        rows += _compare(kind, 0.0, before, before)
        for share in shares:
            progress(f"{kind.replace('_', ' ').capitalize()}: {share:.0%}")
            options: dict[str, Any] = {kind: share}
            damaged = kin.evaluate(followed, species=whole.species, method="msgr", **options)
            rows += _compare(kind, share, before, damaged.results)
    return rows


def _compare(
    kind: str, share: float, before: Sequence[SetEvaluation], after: Sequence[SetEvaluation]
) -> Iterator[Robustness]:
    outcomes: dict[str, list[Node | None]] = {}
    for whole, damaged in zip(before, map(tested_nodes, after), strict=True):
        for name in tested_nodes(whole):
            outcomes.setdefault(name, []).append(damaged.get(name))
    for name, nodes in outcomes.items():
        # Leaving out the sets that the damage has silenced would flatter the mean.
        precisions = [precision_of(node) if node else 0.0 for node in nodes]
        yield Robustness(kind, share, name, sum(map(bool, nodes)), *mean_and_error(precisions))
