"""The rows that a workbook's filter hides. The workbook's reader returns them like any other."""

import io
import re
import zipfile
from collections.abc import Callable

from genekin.base.wording import counted
from genekin.formats.layout import Row
from genekin.formats.workbook import sheet_rows

# Whether a row of the sheet with this title is in view.
IsShown = Callable[[str, Row], bool]

# The start tag of a hidden row with cells, in xlsx and in OpenDocument.
_HIDDEN_ROW = re.compile(
    rb"<((?:\w+:)?row|table:table-row)\s[^<>]*?"
    rb"""(?:\bhidden=["'](?:1|true)|table:visibility=["'](?:filter|collapse))[^<>]*(?<!/)>"""
)


def shown_rows(content: bytes, name: str, limit: int) -> IsShown:
    """Reads the workbook again without its hidden rows. Call it once `sheet_rows` has passed."""
    visible = _without_hidden_rows(content)
    if visible is None:
        return lambda _sheet, _row: True
    sheets = sheet_rows(visible, name, limit)
    shown = {(title, *filter(None, row)) for title, rows in sheets.items() for row in rows}
    return lambda sheet, row: (sheet, *filter(None, row)) in shown


def hidden_note(hidden: int) -> list[str]:
    return [f"Left out {counted(hidden, 'row')} that the workbook hides."] if hidden else []


def _without_hidden_rows(content: bytes) -> bytes | None:
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return None
    copy, changed = io.BytesIO(), False
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(copy, "w") as target:
        for member in dict.fromkeys(source.namelist()):
            whole = source.read(member)
            kept = _cut_hidden_rows(whole)
            changed |= len(kept) < len(whole)
            target.writestr(member, kept)
    return copy.getvalue() if changed else None


def _cut_hidden_rows(xml: bytes) -> bytes:
    kept, start = [], 0
    while row := _HIDDEN_ROW.search(xml, start):
        end_tag = b"</" + row[1] + b">"
        if (end := xml.find(end_tag, row.end())) < 0:
            break
        kept.append(xml[start : row.start()])
        start = end + len(end_tag)
    return b"".join([*kept, xml[start:]])
