"""The columns of a table, and which of them name genes."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from genekin.base import limits
from genekin.base.arrays import Floats, Mask
from genekin.base.errors import InputError, choose
from genekin.base.memo import cached_property
from genekin.formats.gene_list.vocabulary import Vocabulary
from genekin.formats.hidden_rows import IsShown
from genekin.formats.layout import Row, column_key, find_start, is_number, padded, with_row_names

Texts = NDArray[np.object_]

ALL = "all"
COLUMNS = 1_000
# Rows that are looked up to tell what a column holds.
SAMPLE = 50
NO_NAME = {"", "NA", "N/A", "#N/A", "-", "---", "<NA>", "NaN"}
SIGNS = {"up": 1, "+": 1, "upregulated": 1, "down": -1, "-": -1, "downregulated": -1}
_CELLS = 20_000_000
_COMPARED_COLUMNS = 12
_GENE_TITLE = re.compile(
    r"x|v1|query|(official|hgnc|mgi|entrez|ensembl|ncbi|external)?(genes?|orfs?|locus|entrez)?"
    r"(symbols?|names?|ids?|list)?"
)
# What R and pandas put above the numbers of rows.
_INDEX_TITLE = re.compile(r"|x|v1|1|id|unnamed0")
_GROUPED = re.compile(r"\"?[1-9]\d{0,2}([,.'\xa0\u202f]\d{3}){1,2}\"?")
_NEARLY_NUMBER = re.compile(r"\W*(\d|\w[.,]\d|inf$)", re.IGNORECASE)
_MARKS = re.compile(r"[<>\s']")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


@dataclass(frozen=True, eq=False)
class Column:
    # Empty unless the workbook has several.
    sheet: str
    number: int
    title: str
    cells: Texts
    # For each cell, whether its row is in view.
    shown: Mask

    @property
    def label(self) -> str:
        name = self.title or str(self.number)
        return (f"{self.sheet}/{name}" if self.sheet else name)[:80]

    @cached_property
    def filled(self) -> Mask:
        return ~np.fromiter(map(NO_NAME.__contains__, self.cells), bool)

    @cached_property
    def sample(self) -> list[str]:
        """From all over: a sorted table starts with its oddest names."""
        named = self.cells[self.filled]
        return list(map(ungrouped, named[:: len(named) // SAMPLE + 1]))

    @cached_property
    def is_numeric(self) -> bool:
        """Also with marks around the numbers, so that `numbers` can name one that it refuses."""
        bare = (re.sub(r"[<>()%\s']", "", cell).rstrip("-") for cell in self.sample)
        return 2 * sum(map(is_number, bare)) > len(self.sample)

    @cached_property
    def numbers(self) -> Floats:
        """NaN where a cell has no digit, such as NA. A bound such as <0.001 stands for itself."""
        with suppress(ValueError):
            return np.where(self.filled, self.cells, math.nan).astype(float)
        commas = [cell for cell in self.cells if "," in cell]
        # 1,234 among small whole numbers or decimal points is a thousand.
        grouped = all(map(_THOUSANDS.fullmatch, commas)) and any(
            "." in cell or cell.isdecimal() for cell in self.cells
        )
        decimal_comma = bool(commas) and not grouped
        return np.array([self._number(cell, decimal_comma=decimal_comma) for cell in self.cells])

    def _number(self, cell: str, *, decimal_comma: bool) -> float:
        plain = _MARKS.sub("", cell).replace("\u2212", "-")
        if decimal_comma and ("," in plain or _GROUPED.fullmatch(plain.lstrip("-"))):
            plain = plain.replace(".", "").replace(",", ".")
        try:
            return float(plain.replace(",", ""))
        except ValueError:
            if re.search(r"\d", cell) and not cell.startswith("#"):
                cause = f"Column {self.label} has {cell!r:.80}, which is no number."
                raise InputError(cause) from None
            return math.nan


def ungrouped(cell: str) -> str:
    """A spreadsheet may show Entrez id 7157 as 7,157, which is not the genes 7 and 157."""
    return re.sub(r"\D", "", cell) if _GROUPED.fullmatch(cell) else cell


def is_gene_title(cell: str) -> bool:
    return bool(key := column_key(cell)) and _GENE_TITLE.fullmatch(key) is not None


def has_header(rows: list[Row], vocabulary: Vocabulary) -> bool:
    cells = [cell for cell in rows[0] if cell]
    if any(map(is_gene_title, cells)) or all(cell.lower() in SIGNS for cell in cells):
        return True
    words = [cell for cell in cells if " " not in cell and not is_number(cell)]
    # A title such as `prey` may be some gene's alias, but it is not spelled like the genes below.
    if len(rows) > 1 and not any(cell.islower() for row in rows[1:SAMPLE] for cell in row):
        words = [word for word in words if not (word.isalpha() and word.islower())]
    return not any(map(is_number, cells)) and not vocabulary.tally(words).known


def _titles_numbers(first: Row, second: Row) -> bool:
    """A missing or mistyped number, such as NA or 1.5x, is no sign of a header."""
    above = [cell for cell, below in zip(first, second, strict=False) if is_number(below)]
    damaged = above and all(cell in NO_NAME or _NEARLY_NUMBER.match(cell) for cell in above)
    return any(map(is_number, second)) and not any(map(is_number, first)) and not damaged


def columns_of(
    rows: list[Row], sheet: str, vocabulary: Vocabulary, is_shown: IsShown, *, named: bool
) -> list[Column]:
    """The table among the rows of a sheet, whose title the columns bear if `named`."""
    rows = rows[find_start(rows[:SAMPLE]) :]
    if not rows:
        return []
    width = max(map(len, rows))
    limits.check_limit(width, COLUMNS, "columns in a gene list")
    limits.check_limit(width * len(rows), _CELLS, "cells in a gene list")
    header: Row = []
    if (len(rows) > 1 and _titles_numbers(*rows[:2])) or has_header(rows, vocabulary):
        header, rows = with_row_names(rows[:SAMPLE]), rows[1:]
    titles = header + [""] * width
    # Tables that are joined end to end repeat their header.
    body = [row for row in rows if not row[0].startswith("# ") and row != header]
    shown = np.array([is_shown(sheet, row) for row in body], bool)
    width = max(map(len, body), default=0)
    table = np.array([row if len(row) == width else padded(row, width) for row in body], object)
    return [
        Column(sheet if named else "", place + 1, titles[place], cells, shown)
        for place, cells in enumerate(table.T)
    ]


def find_column(columns: Sequence[Column], name: str) -> Column:
    for matches in (
        [column for column in columns if column_key(column.title) == column_key(name)],
        [column for column in columns if name in (column.sheet, str(column.number))],
    ):
        if len(matches) == 1:
            return matches[0]
    by_label = {column.label: column for column in reversed(columns)}
    return by_label[choose("column", name, reversed(by_label))]


def gene_columns(columns: list[Column], vocabulary: Vocabulary) -> list[list[Column]]:
    """The columns that name genes. Those that name the same genes are grouped, fullest first."""
    if [column.title for column in columns[:3]] == ["rank", "gene_id", "symbol"]:
        # A search's own result, whose other columns name query genes.
        return [[columns[1]]]
    possible = list(filter(_may_name_genes, columns))
    vocabulary.each([cell for column in possible for cell in column.sample])
    found = {column: vocabulary.tally(column.sample) for column in possible}
    # Seurat makes its row names unique, so that CD74 comes again as CD741: a title wins a tie.
    ranked = sorted(
        possible, key=lambda c: (-found[c].known * c.filled.sum() / len(c.sample), not c.title)
    )
    naming = [c for c in ranked if 2 * len(found[c].genes) > _distinct(c, found[c].names)]
    worded = [column for column in naming if not _may_number_rows(column)]
    # Names that this species does not know are still likelier than the numbers of rows.
    unknown = [c for c in ranked if not _may_number_rows(c) and _looks_like_names(c)]
    chosen = (
        worded or unknown[:1] or naming or sorted(found, key=lambda c: -len(found[c].genes))[:1]
    )
    if len(chosen) > _COMPARED_COLUMNS:
        return [[column] for column in possible if column in chosen]
    groups: list[list[Column]] = []
    for column in chosen + [other for other in naming if other not in chosen]:
        same = (group for group in groups if _name_the_same(group[0], column, vocabulary))
        if group := next(same, None):
            group.append(column)
        elif column in chosen:
            groups.append([column])
    return sorted(groups, key=lambda group: columns.index(group[0]))


def _distinct(column: Column, names: int) -> int:
    """A gene may come once for each cluster; `up` in each row is no gene, whatever its alias."""
    return len(set(column.sample)) if is_gene_title(column.title) else names


def _may_name_genes(column: Column) -> bool:
    """Ranks, counts and positions would pass for Entrez ids."""
    if not column.is_numeric:
        return bool(column.sample)
    numbering = list(column.cells[:3]) in (["0", "1", "2"], ["1", "2", "3"])
    named = "entrez" in column.title.lower() or is_gene_title(column.title)
    return not numbering and (named or (column.number == 1 and _may_number_rows(column)))


def _may_number_rows(column: Column) -> bool:
    return column.is_numeric and _INDEX_TITLE.fullmatch(column_key(column.title)) is not None


def _looks_like_names(column: Column) -> bool:
    sample = column.sample
    words = {cell for cell in sample if " " not in cell and cell.lower() not in SIGNS}
    return is_gene_title(column.title) or 5 * len(words) > 4 * len(sample)


def _name_the_same(first: Column, second: Column, vocabulary: Vocabulary) -> bool:
    if first.sheet != second.sheet:
        return False
    pairs = np.column_stack([first.cells, second.cells])[first.filled & second.filled]
    tallies = vocabulary.each([cell for row in pairs[:: len(pairs) // 20 + 1] for cell in row])
    genes = [
        (one.genes, other.genes) for one, other in zip(tallies[::2], tallies[1::2], strict=True)
    ]
    agree = [bool(one & other) for one, other in genes if one and other]
    return 2 * sum(agree) > len(agree)
