"""The part of a table that is meant: which column of genes, and which comparison."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from genekin.base import limits
from genekin.base.arrays import Mask
from genekin.base.errors import InputError, choose
from genekin.base.wording import examples
from genekin.formats.gene_list.columns import (
    ALL,
    Column,
    Texts,
    find_column,
    gene_columns,
    ungrouped,
)
from genekin.formats.gene_list.contrasts import Contrast, find_contrasts
from genekin.formats.gene_list.vocabulary import Vocabulary
from genekin.v1.gene_list_pb2 import GeneList, GeneListRequest

_MOST_PARTS = 20_000


class Part(NamedTuple):
    """One comparison, with the columns that name its genes and all those of its sheet."""

    genes: list[Column]
    contrast: Contrast
    beside: list[Column]

    @property
    def name(self) -> str:
        return f"{self.genes[0].sheet}/{self.contrast.name}".strip("/")

    @property
    def names(self) -> Texts:
        """Where a gene has no symbol, its id stands in. Empty where a row has neither."""
        filled = [column.filled[self.contrast.rows] for column in self.genes]
        names = np.select(filled, [self.contrast.cells(column) for column in self.genes], "")
        return np.array(list(map(ungrouped, names)), object)

    @property
    def shown(self) -> Mask:
        return self.genes[0].shown[self.contrast.rows]


def choose_parts(
    columns: list[Column], request: GeneListRequest, names: Vocabulary, found: GeneList
) -> list[Part]:
    """None, with the question in `found`, if the user has to choose."""
    if request.column and request.column.lower() != ALL:
        groups = [[find_column(columns, request.column)]]
    else:
        groups = gene_columns(columns, names)
    parts = _choose(list(_parts(columns, groups, request)), request, found)
    if len(columns) > 1 and not request.column and len({part.genes[0] for part in parts}) == 1:
        found.notes.append(f"Read the genes from column {parts[0].genes[0].label}.")
    return parts


def _parts(
    columns: list[Column], groups: list[list[Column]], request: GeneListRequest
) -> Iterator[Part]:
    for sheet, same_sheet in groupby(groups, lambda genes: genes[0].sheet):
        named, beside = list(same_sheet), [column for column in columns if column.sheet == sheet]
        contrasts = find_contrasts(beside, named[0][0], by_group=bool(request.contrast))
        limits.check_limit(len(named) * len(contrasts), _MOST_PARTS, "lists in a table")
        for genes in named:
            # Side by side, each comparison may have its own column of genes.
            own = [found for found in contrasts if found.name and found.is_named_in(genes[0])]
            yield from (Part(genes, contrast, beside) for contrast in own or contrasts)


def _choose(parts: list[Part], request: GeneListRequest, found: GeneList) -> list[Part]:
    compared = [part for part in parts if part.contrast.tested or request.contrast]
    names = list(dict.fromkeys(part.name for part in compared))
    if len(names) > 1:
        found.contrasts.extend(names)
        wanted = request.contrast or _implied_contrast(compared, request)
        if not wanted:
            found.notes.append(f"The table holds several comparisons: {examples(names, 12)}.")
            return []
        if wanted.lower() == ALL and wanted not in names:
            parts = compared
            found.notes.append(f"Read all {len(names):,} comparisons together.")
        else:
            name = choose("contrast", wanted, names)
            parts = [part for part in compared if part.name == name]
            found.notes.append(f"Read {name:.80}, of {len(names):,} comparisons.")
    elif request.contrast and request.contrast.lower() != ALL:
        raise InputError("The table holds only one comparison, so there is none to choose.")
    per_contrast = len(parts) > len({part.name for part in parts}) or len(names) < 2
    labels = list(dict.fromkeys(part.genes[0].label for part in parts))
    if len(labels) > 1 and per_contrast and not request.column:
        found.columns.extend(labels)
        return []
    return parts


def _implied_contrast(parts: list[Part], request: GeneListRequest) -> str:
    if request.role == "background":
        return ALL
    named = request.signed or request.rank_by
    meant = {
        part.name
        for part in parts
        for column in (part.contrast.fold, part.contrast.padj, part.contrast.p)
        if column and named in (column.title, column.label)
    }
    return meant.pop() if len(meant) == 1 else ""
