"""The phylogenetic merge tree: which genes each node lists, and where their evidence lies."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from genekin.base.arrays import Ints
from genekin.corpus.corpus import Species
from genekin.corpus.tree import COMBINED, Clade


class Column(NamedTuple):
    """One species' evidence for a list: the genes at `places` have the best targets `targets`."""

    species: str
    places: Ints
    targets: Ints


@dataclass(frozen=True, eq=False)
class NodeList:
    """The source genes of one node, in runs of the same stratum."""

    name: str
    genes: Ints
    columns: tuple[Column, ...]
    # For each rankable gene, its place in `genes`, or -1.
    places: Ints
    # Where each stratum starts in `genes`, and where the last one stops.
    strata: Ints


def node_list(
    source: Species, clade: Clade, searched: Collection[str], shuffle: float = 0
) -> NodeList:
    """A species lists the genes that it ranks; an ancestor, those ranked under two children."""
    species = tuple(name for name in clade.species if name in searched)
    sides = (tuple(name for name in child.species if name in searched) for child in clade.children)
    return _node_list(source, clade.name, species, tuple(sides), False, shuffle)


def combined_list(
    source: Species, searched: Collection[str], every_gene: bool, shuffle: float = 0
) -> NodeList:
    """The genes that any species ranks; with `every_gene`, all that have evidence of any kind."""
    return _node_list(source, COMBINED, tuple(searched), (), every_gene, shuffle)


@lru_cache(maxsize=128)
def _node_list(
    source: Species,
    name: str,
    species: tuple[str, ...],
    children: tuple[tuple[str, ...], ...],
    every_gene: bool,
    shuffle: float,
) -> NodeList:
    targets = {other: source.best_targets(other, shuffle) for other in species}
    ranked_under = np.zeros(source.rankable, np.int16)
    for child in children or [species]:
        ranked_under += np.any([targets[other] >= 0 for other in child], axis=0)
    listed = source.has_evidence if every_gene else ranked_under >= (2 if children else 1)
    folder = source.folder / "merge"
    strata, order = folder.array("strata"), folder.array("stratum_order")
    genes = order[listed[order]]
    places = np.full(source.rankable, -1, np.int32)
    places[genes] = np.arange(len(genes))
    columns = []
    for other, best in targets.items():
        ranked = np.flatnonzero(best[genes] >= 0)
        # Unsigned, so that kernels need not check each index for wrapping.
        columns.append(
            Column(other, ranked.astype(np.uint32), best[genes[ranked]].astype(np.uint32))
        )
    starts = np.flatnonzero(np.diff(strata[genes], prepend=-1, append=-1))
    return NodeList(name, genes, tuple(columns), places, starts)
