"""Writes a table as TSV, CSV, xlsx or HTML. Its text stays text in each."""

import csv
import html
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Any

from genekin.base.errors import choose

Cell = str | int | float | bool | None

MEDIA_TYPES = {
    "tsv": "text/tab-separated-values; charset=utf-8",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_CELLS_AT_ONCE = 50_000
# Readers disagree on which of these end a row or a cell, quoted or not, so none is written.
_BREAKS = re.compile("[\x00-\x1f\x7f\x85\u2028\u2029]")
# Spreadsheets may trim a cell first, and in many countries they also divide a CSV file at ";".
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[=+\-@].)')
_SIGN_AFTER_BAR = re.compile(r'[|;][\s"]*[=+\-@]')


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    # Gives pairs that say what the table answers; a workbook has them in a last sheet.
    about: Callable[[], Iterable[tuple[str, Cell]]] = tuple


def write_table(table: Table, kind: str, stream: IO[bytes]) -> None:
    """Write as tsv, csv or xlsx. No text in the table can become a row or a formula."""
    if choose("table format", kind, MEDIA_TYPES) == "xlsx":
        from genekin.formats.xlsx import write_workbook

        write_workbook(table.columns, table.rows, list(table.about()), stream)
        return
    for rows in _runs(table):
        text = io.StringIO()
        writer = csv.writer(text, delimiter="\t" if kind == "tsv" else ",", lineterminator="\n")
        writer.writerows(zip(*map(_plain_column, zip(*rows, strict=True)), strict=True))
        stream.write(text.getvalue().encode())


def write_matrix(labels: Table, numbers: Iterable[Any], kind: str, stream: IO[bytes]) -> None:
    """Write as tsv or csv a table whose rows hold only labels, each with an array after it.

    Printing a whole array at once is over ten times as fast as printing its cells.
    """
    import orjson

    separator = b"\t" if kind == "tsv" else b","
    write_table(Table(labels.columns, []), kind, stream)
    for row, values in zip(labels.rows, numbers, strict=True):
        write_table(Table(list(map(str, row)), []), kind, start := io.BytesIO())
        rest = orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
        stream.writelines([start.getvalue()[:-1], separator, rest.replace(b",", separator), b"\n"])


def write_page(table: Table, stream: IO[bytes]) -> None:
    """Write as a bare HTML page."""
    stream.write(b'<!doctype html><html lang="en"><meta charset="utf-8"><title>genekin</title>')
    stream.write(b"<style>td,th{font-family:sans-serif;padding:.2em .6em;text-align:left}</style>")
    stream.write(b"<table>\n")
    for tag, row in chain([("th", table.columns)], (("td", row) for row in table.rows)):
        texts = (f"{c:.6g}" if type(c) is float else "" if c is None else str(c) for c in row)
        stream.write(f"<tr>{''.join(f'<{tag}>{html.escape(t)}' for t in texts)}\n".encode())
    stream.write(b"</table></html>\n")


def _runs(table: Table) -> Iterator[list[Sequence[Cell]]]:
    """The header, and then the rows, a few thousand at a time."""
    yield [table.columns]
    rows, size = iter(table.rows), 1 + _CELLS_AT_ONCE // max(1, len(table.columns))
    while run := list(islice(rows, size)):
        yield run


def _plain_column(cells: tuple[Any, ...]) -> Iterable[Cell]:
    """Most columns need nothing done, which one look at the whole column shows."""
    kinds = set(map(type, cells))
    if kinds == {str}:
        joined = "|" + "|".join(cells)
        if joined.isprintable() and not _SIGN_AFTER_BAR.search(joined):
            return cells
    elif kinds == {float}:
        return map("{:.6g}".format, cells)
    elif kinds <= {int, bool, type(None)}:
        return cells
    return map(_plain_cell, cells)


def _plain_cell(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return _FORMULA.sub(r"\1'", _BREAKS.sub(" ", cell))
    return f"{cell:.6g}" if isinstance(cell, float) else cell
