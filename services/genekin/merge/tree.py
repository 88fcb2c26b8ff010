"""The phylogenetic merge tree: which genes each node lists, and where their evidence lies."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genekin.base.arrays import Ints, Mask, places_of
from genekin.base.memo import cached_property, kept_with_first
from genekin.corpus.corpus import Species
from genekin.corpus.tree import COMBINED, Clade
from genekin.merge.blocks import Block
from genekin.merge.sheet import Columns


class Strata(NamedTuple):
    """For each way of grouping a list's genes: their labels, and their places sorted by label."""

    labels: Ints
    members: Ints
    # Where each label starts in `members`, and where the last one stops.
    starts: Ints


@dataclass(frozen=True, eq=False)
class NodeList:
    """The source genes of one list, ascending."""

    name: str
    parent: str
    genes: Ints
    columns: Columns
    # For each rankable gene, its place in `genes`, or -1.
    places: Ints
    # The source's strata: ways by rankable genes.
    labels: Ints

    @cached_property
    def strata(self) -> Strata:
        labels = self.labels[:, self.genes].astype(np.int16, order="C")
        members = np.argsort(labels, axis=1, kind="stable")
        starts = np.zeros((len(labels), self.labels.max(initial=0) + 2), int)
        for way, own in zip(starts, labels, strict=True):
            way[1:] = np.bincount(own, minlength=len(way) - 1).cumsum()
        return Strata(labels, members.astype(np.uint32), starts)


@kept_with_first(32)
def node_lists(
    source: Species, tree: Clade, blocks: tuple[Block, ...], every_gene: bool
) -> dict[str, NodeList]:
    """`combined` lists the genes that any species ranks, or with `every_gene` all with evidence.

    A species lists the genes that it ranks; an ancestor, those ranked under two children.
    """
    lists = {COMBINED: _combined_list(source, blocks, every_gene)}
    for clade, parent in tree.walk():
        under = tuple(block for block in blocks if block.species.name in clade.species)
        lists[clade.name] = _clade_list(source, clade, parent, under)
    return lists


@kept_with_first(64)
def assay_list(source: Species, assay: str, blocks: tuple[Block, ...]) -> NodeList:
    """It gets no p-value, and so needs no strata."""
    return _node_list(assay, "", _ranked(source, blocks), blocks, source.strata[:0])


def _combined_list(source: Species, blocks: tuple[Block, ...], every_gene: bool) -> NodeList:
    listed = source.has_evidence if every_gene else _ranked(source, blocks)
    return _node_list(COMBINED, "", listed, blocks, source.strata)


@kept_with_first(256)
def _clade_list(source: Species, clade: Clade, parent: str, blocks: tuple[Block, ...]) -> NodeList:
    """Queries that reach different species still share most of their lists."""
    children = [
        _ranked(source, (block for block in blocks if block.species.name in child.species))
        for child in clade.children
    ]
    listed = np.sum(children, axis=0) >= 2 if children else _ranked(source, blocks)
    return _node_list(clade.name, parent, listed, blocks, source.strata)


def _ranked(source: Species, blocks: Iterable[Block]) -> Mask:
    ranked = np.zeros(source.rankable, bool)
    for block in blocks:
        ranked |= block.targets >= 0
    return ranked


def _node_list(
    name: str, parent: str, listed: Mask, blocks: tuple[Block, ...], labels: Ints
) -> NodeList:
    genes = np.flatnonzero(listed).astype(np.int32)
    columns = Columns.of(blocks, [block.targets[genes] for block in blocks], len(genes))
    return NodeList(name, parent, genes, columns, places_of(genes, len(listed)), labels)
