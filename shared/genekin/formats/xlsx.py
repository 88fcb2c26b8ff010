"""Writes a table as an Excel workbook, in which text stays text.

XlsxWriter takes microseconds for each cell, so it makes all the parts of the file but the sheets.
"""

import html
import io
import math
import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

_Row = Sequence[object]

_SHEET_ROWS = 1_048_575
_CELL_CHARACTERS = 32_767
_CELLS_AT_ONCE, _KEPT_CELLS = 50_000, 200_000
# What XML cannot hold is written as _x001F_, and so is the start of text that reads like that.
_CODED = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")
_SHEET = (
    '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
    '<sheetViews><sheetView workbookViewId="0">{}</sheetView></sheetViews><sheetData>'
)
_FROZEN_HEADER = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'


def write_workbook(
    header: _Row, rows: Iterable[_Row], about: Sequence[_Row], stream: IO[bytes]
) -> None:
    """A table that is longer than a sheet goes on in the next one. `about` has the last sheet."""
    rows = iter(rows)
    with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        with Workbook(frame := io.BytesIO(), {"in_memory": True}) as book:
            bold = book.add_format({"bold": True})
            while (first := list(islice(rows, 1))) or not book.worksheets():
                book.add_worksheet().set_row(0, None, bold)  # a style is kept only if it is used
                _add_sheet(archive, header, chain(first, islice(rows, _SHEET_ROWS - 1)))
            if about:
                book.add_worksheet("About")
                _add_sheet(archive, (), about)
        with ZipFile(frame) as parts:
            for name in parts.namelist():
                if name not in archive.namelist():
                    archive.writestr(name, parts.read(name))


def _add_sheet(archive: ZipFile, header: _Row, rows: Iterable[_Row]) -> None:
    cell = _Cells().__getitem__
    with archive.open(f"xl/worksheets/sheet{len(archive.namelist()) + 1}.xml", "w") as sheet:
        sheet.write(_SHEET.format(_FROZEN_HEADER * bool(header)).encode())
        if header:
            sheet.write(_row(len(header), ' s="1"').format(1, *map(cell, header)).encode())
        numbered = enumerate(rows, 2 if header else 1)
        while run := list(islice(numbered, 1 + _CELLS_AT_ONCE // max(1, len(header)))):
            row = _row(len(run[0][1])).format
            sheet.write("".join([row(str(n), *map(cell, cells)) for n, cells in run]).encode())
        sheet.write(b"</sheetData></worksheet>")


def _row(width: int, style: str = "") -> str:
    """A template for a row's number and its cells."""
    cells = (f'<c r="{xl_col_to_name(i)}{{0}}"{style}{{{i + 1}}}' for i in range(width))
    return f'<row r="{{0}}">{"".join(cells)}</row>'


class _Cells(dict[object, str]):
    """Most values of a table come many times, so their XML is kept."""

    def __missing__(self, value: object) -> str:
        xml = _cell(value)
        # As keys, False and True are 0 and 1.
        if value not in (0, 1) and len(self) < _KEPT_CELLS:
            self[value] = xml
        return xml


def _cell(value: object) -> str:
    """A cell's XML, from after its address."""
    if value is None or value == "":
        return "/>"
    if isinstance(value, str):
        text = html.escape(value[:_CELL_CHARACTERS], quote=False)
        if "_x" in text or not text.isprintable():
            text = _CODED.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
        spaces = ' xml:space="preserve"' * (text != text.strip())
        return f' t="inlineStr"><is><t{spaces}>{text}</t></is></c>'
    if isinstance(value, bool):
        return f' t="b"><v>{value:d}</v></c>'
    if isinstance(value, float) and not math.isfinite(value):
        return f' t="e"><v>{"#NUM!" if math.isnan(value) else "#DIV/0!"}</v></c>'
    return f"><v>{value}</v></c>"
