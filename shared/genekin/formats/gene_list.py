"""A gene list as people paste or save it: lines of names, or a column of a wider table."""

import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from genekin.base import limits
from genekin.base.errors import InputError, choose
from genekin.base.wording import counted, examples
from genekin.formats.layout import (
    Row,
    column_key,
    find_separator,
    find_start,
    is_number,
    split_rows,
)
from genekin.formats.text import to_utf8, unpack
from genekin.formats.workbook import is_workbook, read_sheets

ALL = "all"
_NAME = "The gene list"
_UNPACKED_BYTES = 4 * limits.REQUEST_BYTES
_COLUMNS = 1_000
_COMPARED_COLUMNS = 12
# Rows that are looked up to tell what a column holds.
_SAMPLE = 50
_GENE_TITLE = re.compile(
    r"x|v1|query|(official|hgnc|entrez|ensembl|ncbi|external)?(genes?|orfs?|locus|entrez)?"
    r"(symbols?|names?|ids?|list)?"
)
_SIGNED_TITLE = re.compile(r"(avg)?(log2?)?(fc|foldchange|ratio)|lfc|direction|regulation|sign")
_SIGNS = {"up": 1, "+": 1, "upregulated": 1, "down": -1, "-": -1, "downregulated": -1}
_SIGNS |= {"inf": 1, "-inf": -1}
_NO_NAME = ("", "NA", "N/A", "#N/A", "-", "---")


class Lookup(NamedTuple):
    """What some entries come to, once those that hold several names are split."""

    genes: frozenset[int]
    names: int
    known: int


LookUp = Callable[[Sequence[str]], Lookup]


@dataclass
class GeneList:
    genes: list[str] = field(default_factory=list)
    down: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Set instead of `genes` when these columns name different genes.
    columns: list[str] = field(default_factory=list)
    signed_columns: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class _Column:
    sheet: str
    number: int
    title: str
    cells: Sequence[str]

    @property
    def label(self) -> str:
        name = self.title or str(self.number)
        return f"{self.sheet}/{name}" if self.sheet else name

    @property
    def sample(self) -> list[str]:
        return [cell for cell in self.cells if cell not in _NO_NAME][:_SAMPLE]


def read_gene_list(content: bytes, look_up: LookUp, column: str = "", signed: str = "") -> GeneList:
    is_table = bool(signed) or column.lower() not in ("", ALL)
    content = unpack(io.BytesIO(content), _NAME, _UNPACKED_BYTES)
    if is_workbook(content):
        sheets = {
            title: [[(cell or "").strip() for cell in row] for row in cells.rows()]
            for title, cells in read_sheets(content, _NAME, limit=_UNPACKED_BYTES).items()
        }
    else:
        text = to_utf8(content, _NAME).decode()
        sheets = {"": _split_text(text, look_up, is_table=is_table)}
    sheets = {title: [row for row in rows if any(row)] for title, rows in sheets.items()}
    rows = [row for part in sheets.values() for row in part]
    limits.check_limit(len(rows), limits.LISTED_GENES, "rows in a gene list")
    in_a_line = len(rows) == 1 or (len(sheets) == 1 and all(sum(map(bool, r)) == 1 for r in rows))
    if not rows or (in_a_line and not is_table):
        return _read_lines([cell for row in rows for cell in row if cell], look_up)
    columns = [
        found
        for title, part in sheets.items()
        for found in _columns(part, title if len(sheets) > 1 else "", look_up)
    ]
    return _read_table(columns, look_up, column, signed)


def _split_text(text: str, look_up: LookUp, *, is_table: bool) -> list[Row]:
    """Cells if the text is a table, and otherwise each line as one cell."""
    limits.check_limit(text.count("\n"), 2 * limits.LISTED_GENES, "lines in a gene list")
    lines = [line for line in text.split("\n") if line.strip()]
    whole = [[line.strip()] for line in lines]
    sample = [line for line in lines if not line.startswith("#")][:_SAMPLE]
    if len(sample) < 2 or max(map(len, sample)) > 100 * _COLUMNS:
        return whole
    separator = find_separator(sample)
    rows = [next(split_rows(line.rstrip("\r"), separator)) for line in sample]
    rows = rows[find_start(rows) :]
    if not is_table:
        widths = [len(row) for row in rows]
        if 2 * sum(width > 1 for width in widths) <= len(widths):
            return whole
        found = look_up(sample[-len(rows) :])
        # Names such as PHT1;1 hold a separator.
        if found.names < 1.5 * len(rows):
            return whole
        # Names run on from line to line, with no header above them.
        in_columns = separator != " " and len(set(widths)) == 1 and len(rows) > widths[0]
        if not in_columns and _all_genes(rows, look_up):
            return whole
    return list(split_rows("\n".join(line.strip(" ") for line in lines), separator))


def _all_genes(rows: list[Row], look_up: LookUp) -> bool:
    cells = [cell for row in rows for cell in row if cell]
    found = look_up(cells)
    numbers = sum(map(is_number, cells))
    distinct = len(found.genes) > 0.6 * found.names
    return distinct and numbers in (0, len(cells)) and not _has_header(rows, look_up)


def _read_lines(lines: list[str], look_up: LookUp) -> GeneList:
    """Leave out comments, titles and a header, since some of their words may be genes."""
    skipped = {line for line in lines if line.startswith("#") and line not in _NO_NAME}
    prose = [line for line in lines if " " in line and re.search(r"[a-z]{3}", line)]
    for line in prose[:_SAMPLE] if len(lines) > 1 else ():
        found = look_up([line])
        if 2 * found.known <= found.names and not re.match(r"\S+[,;\t]", line):
            skipped.add(line)
    first = next((line for line in lines if line not in skipped), "")
    if len(lines) > 1 and _is_gene_title(first):
        skipped.add(first)
    genes = [line for line in lines if line not in skipped] or lines
    words = [line for line in lines if line in skipped and len(genes) < len(lines)]
    return GeneList(
        genes, notes=[f"Read as a title, not as genes: {examples(words)}."] * bool(words)
    )


def _is_gene_title(cell: str) -> bool:
    return bool(key := column_key(cell)) and _GENE_TITLE.fullmatch(key) is not None


def _has_header(rows: list[Row], look_up: LookUp) -> bool:
    cells = [cell for cell in rows[0] if cell]
    if any(map(_is_gene_title, cells)) or all(cell.lower() in _SIGNS for cell in cells):
        return True
    words = [cell for cell in cells if " " not in cell and not is_number(cell)]
    # A title such as `prey` may be some gene's alias, but it is not spelled like the genes below.
    if len(rows) > 1 and not any(cell.islower() for row in rows[1:_SAMPLE] for cell in row):
        words = [word for word in words if not (word.isalpha() and word.islower())]
    return not any(map(is_number, cells)) and not look_up(words).known


def _columns(rows: list[Row], sheet: str, look_up: LookUp) -> list[_Column]:
    rows = rows[find_start(rows[:_SAMPLE]) :]
    if not rows:
        return []
    width = max(map(len, rows))
    limits.check_limit(width, _COLUMNS, "columns in a gene list", "Keep the column of genes.")
    limits.check_limit(width * len(rows), _UNPACKED_BYTES // 4, "cells in a gene list")
    header: Row = []
    numbers_below = len(rows) > 1 and any(map(is_number, rows[1]))
    if (numbers_below and not any(map(is_number, rows[0]))) or _has_header(rows, look_up):
        header, *rows = rows
        # R writes no header cell above its row names.
        header = [""] * all(len(row) == len(header) + 1 and row[-1] for row in rows[:1]) + header
    titles = header + [""] * width
    body = (row for row in rows if not row[0].startswith("# "))
    return [
        _Column(sheet, place + 1, titles[place], cells)
        for place, cells in enumerate(zip_longest(*body, fillvalue=""))
    ]


def _read_table(columns: list[_Column], look_up: LookUp, column: str, signed: str) -> GeneList:
    if column and column.lower() != ALL:
        chosen = [_find_column(columns, column)]
    else:
        groups = _gene_columns(columns, look_up)
        if len(groups) > 1 and not column:
            return GeneList(columns=[group[0].label for group in groups])
        if len(groups) != 1:
            return GeneList([cell for group in groups for cell in group[0].cells if cell])
        chosen = groups[0]
    # Where a gene has no symbol, its id stands in.
    rows = zip(*(found.cells for found in chosen), strict=True)
    names = [next((cell for cell in row if cell not in _NO_NAME), row[0]) for row in rows]
    beside = [found for found in columns if found.sheet == chosen[0].sheet]
    genes = GeneList([name for name in names if name])
    if len(columns) > 1 and not column:
        genes.notes.append(f"Read the genes from column {chosen[0].label:.80}.")
    if len(genes.genes) < len(names):
        genes.notes.append(f"Left out {counted(names.count(''), 'row')} with no name there.")
    if signed:
        _split_by_sign(genes, names, _find_column(beside, signed))
    else:
        titled = (found for found in beside if _SIGNED_TITLE.fullmatch(column_key(found.title)))
        genes.signed_columns = [c.label for c in titled if {1, -1} <= set(map(_sign, c.cells))]
    return genes


def _find_column(columns: list[_Column], name: str) -> _Column:
    for matches in (
        [column for column in columns if column_key(column.title) == column_key(name)],
        [column for column in columns if name in (column.sheet, str(column.number))],
    ):
        if len(matches) == 1:
            return matches[0]
    by_label = {column.label: column for column in reversed(columns)}
    return by_label[choose("column", name, reversed(by_label))]


def _gene_columns(columns: list[_Column], look_up: LookUp) -> list[list[_Column]]:
    """The columns that name genes. Those that name the same genes are grouped, fullest first."""
    if [column.title for column in columns[:3]] == ["rank", "gene_id", "symbol"]:
        # A search's own result, whose other columns name query genes.
        return [[columns[1]]]
    found = {column: look_up(column.sample) for column in columns if _may_name_genes(column)}
    ranked = sorted(found, key=lambda column: -found[column].known)
    naming = [c for c in ranked if 2 * len(found[c].genes) > found[c].names]
    worded = [column for column in naming if column.title or not is_number(column.sample[0])]
    if len(naming) > _COMPARED_COLUMNS:
        return [[column] for column in found if column in naming]
    groups: list[list[_Column]] = []
    for column in worded or naming or sorted(found, key=lambda c: -len(found[c].genes))[:1]:
        same = (group for group in groups if _name_the_same(group[0], column, look_up))
        if group := next(same, None):
            group.append(column)
        else:
            groups.append([column])
    return sorted(groups, key=lambda group: columns.index(group[0]))


def _may_name_genes(column: _Column) -> bool:
    """Ranks, counts and positions would pass for Entrez ids."""
    sample = column.sample
    if 2 * sum(map(is_number, sample)) <= len(sample):
        return bool(sample)
    numbering = sample[:3] in (["0", "1", "2"], ["1", "2", "3"])
    named = "entrez" in column.title.lower() or _is_gene_title(column.title)
    return not numbering and (named or (column.number == 1 and not column.title))


def _name_the_same(first: _Column, second: _Column, look_up: LookUp) -> bool:
    rows = zip(first.cells, second.cells, strict=False)
    pairs = [row for row in rows if row[0] not in _NO_NAME and row[1] not in _NO_NAME][:10]
    genes = [(look_up([one]).genes, look_up([other]).genes) for one, other in pairs]
    agree = [bool(one & other) for one, other in genes if one and other]
    return first.sheet == second.sheet and 2 * sum(agree) > len(agree)


def _sign(cell: str) -> int:
    if not is_number(cell):
        return _SIGNS.get(cell.lower().replace("-r", "r"), 0)
    if not re.search(r"[1-9]", re.split(r"[eE]", cell)[0]):
        return 0
    return -1 if cell.startswith(("-", "\u2212")) else 1


def _split_by_sign(genes: GeneList, names: list[str], column: _Column) -> None:
    for cell in column.cells:
        if re.search(r"\d", cell) and not is_number(cell):
            raise InputError(f"Column {column.label:.80} has {cell!r:.80}, which is no number.")
    signs_of_cells = set(map(_sign, column.cells))
    fractions = any(re.match(r"0[.,]0*[1-9]", cell) for cell in column.cells)
    if fractions and -1 not in signs_of_cells and not re.search("log|lfc", column.title.lower()):
        raise InputError(
            f"Column {column.label:.80} is never negative, so it holds ratios or p-values. "
            "Choose one with log fold changes."
        )
    signs = [(name, _sign(cell)) for name, cell in zip(names, column.cells, strict=True) if name]
    genes.genes = [name for name, sign in signs if sign > 0]
    genes.down = [name for name, sign in signs if sign < 0]
    if not genes.genes and not genes.down:
        raise InputError(
            f"Column {column.label:.80} gives no direction. "
            "Choose one with log fold changes, or with the words up and down."
        )
    note = f"By {column.label:.80}, {len(genes.genes):,} go up and {len(genes.down):,} go down."
    unsigned = [name for name, sign in signs if not sign]
    genes.notes.append(
        f"{note} Left out, with no sign: {examples(unsigned)}." if unsigned else note
    )
