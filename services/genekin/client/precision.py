"""An evaluation's sets, summed up by node and by how much they gain from merging species.

Precision here is always cross-validated precision at 50% recall.
"""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple, Protocol

from genekin.base.methods import SIGNIFICANT
from genekin.client.results.ranking import Node, SetEvaluation
from genekin.client.results.record import Rows

# How far merging must beat the best single species before a set is said to need it.
CLEAR_GAIN = 0.1


class Evaluation(Protocol):
    """An EvaluateResult, which draws itself from these analyses."""

    results: Rows[SetEvaluation]


class NodePrecision(NamedTuple):
    node: str
    # Whether the node merges several species.
    merged: bool
    # The sets that can be cross-validated at the node; the means are over these.
    sets: int
    precision: float
    standard_error: float | None
    chance: float
    # For how many sets no other node is as precise.
    best_for: int


class SpeciesGain(NamedTuple):
    set: str
    best_species: str
    species_precision: float
    best_merge: str
    merged_precision: float
    gain: float
    p_value: float
    needs_several: bool


class Robustness(NamedTuple):
    damage: str
    share: float
    node: str
    # The sets that can still be cross-validated at the node. Those that no longer can count as 0.
    sets: int
    precision: float
    standard_error: float | None


def precision_by_node(evaluation: Evaluation) -> list[NodePrecision]:
    """Each node's mean precision over the collection, best first."""
    merged = _merged_nodes(evaluation)
    wins = Counter(map(_sole_best, evaluation.results))
    rows = [
        NodePrecision(
            name,
            name in merged,
            len(nodes),
            *mean_and_error([precision_of(node) for node in nodes]),
            fmean(node.chance_precision or 0.0 for node in nodes),
            wins[name],
        )
        for name, nodes in by_node(evaluation).items()
    ]
    return sorted(rows, key=lambda row: -row.precision)


def species_gains(evaluation: Evaluation) -> list[SpeciesGain]:
    """For each set, its best merged list against its best single species; largest gain first."""
    merged = _merged_nodes(evaluation)
    rows = []
    for result in evaluation.results:
        ranked = sorted(tested_nodes(result).values(), key=precision_of, reverse=True)
        single = next((node for node in ranked if node.name not in merged), None)
        several = next((node for node in ranked if node.name in merged), None)
        if single and several:
            gain = precision_of(several) - precision_of(single)
            p_value = 1.0 if result.confidence.p_value is None else result.confidence.p_value
            rows.append(
                SpeciesGain(
                    result.set,
                    single.name,
                    precision_of(single),
                    several.name,
                    precision_of(several),
                    gain,
                    p_value,
                    gain >= CLEAR_GAIN and p_value <= SIGNIFICANT,
                )
            )
    return sorted(rows, key=lambda row: -row.gain)


def precision_of(node: Node) -> float:
    return node.precision_at_half_recall or 0.0


def tested_nodes(result: SetEvaluation) -> dict[str, Node]:
    return {node.name: node for node in result.nodes if node.precision_at_half_recall is not None}


def by_node(evaluation: Evaluation) -> dict[str, list[Node]]:
    nodes: dict[str, list[Node]] = {}
    for result in evaluation.results:
        for name, node in tested_nodes(result).items():
            nodes.setdefault(name, []).append(node)
    return nodes


def _merged_nodes(evaluation: Evaluation) -> set[str]:
    return {node.parent for result in evaluation.results for node in result.nodes}


def _sole_best(result: SetEvaluation) -> str | None:
    nodes = tested_nodes(result).values()
    best = max(map(precision_of, nodes), default=0)
    winners = [node.name for node in nodes if precision_of(node) == best]
    return winners[0] if len(winners) == 1 else None


def mean_and_error(values: Sequence[float]) -> tuple[float, float | None]:
    return fmean(values), stdev(values) / math.sqrt(len(values)) if len(values) > 1 else None
