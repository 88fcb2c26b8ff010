"""A result laid out for reading, as lines and tables that a terminal or a notebook can show."""

from collections.abc import Iterable, Mapping
from html import escape
from itertools import islice
from typing import Literal, NamedTuple

from genekin.formats.table_files import Cell, Table

NOTEBOOK_ROWS = 15
_NOTEBOOK_COLUMNS = 16
_CELL_WIDTH = 80


class Text(NamedTuple):
    text: str
    # A heading opens a section.
    style: Literal["", "bold", "dim", "heading"] = ""


Block = Text | Table

_STYLES = {
    "": "margin:.2em 0",
    "bold": "margin:.2em 0;font-weight:bold",
    "dim": "margin:.2em 0;opacity:.7",
    "heading": "margin:1em 0 .2em;font-weight:bold",
}


def tabulated(rows: Iterable[Mapping[str, Cell]]) -> Table:
    """One or more rows, each with its cells by their columns' titles."""
    listed = list(rows)
    return Table(list(listed[0]), [list(row.values()) for row in listed])


def as_html(blocks: Iterable[Block]) -> str:
    """For a notebook; long tables are cut. The classes keep MathJax off names with $ in them."""
    parts = (
        f'<p style="{_STYLES[block.style]}">{escape(block.text)}</p>'
        if isinstance(block, Text)
        else _table(block)
        for block in blocks
    )
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _table(table: Table) -> str:
    def line(tag: str, cells: Iterable[Cell]) -> str:
        start = f'<{tag} style="text-align:left;white-space:pre">'
        shown = (escape(cut(shown_as(c), _CELL_WIDTH)) for c in islice(cells, _NOTEBOOK_COLUMNS))
        return f"<tr>{''.join(f'{start}{text}</{tag}>' for text in shown)}</tr>"

    rows = list(islice(table.rows, NOTEBOOK_ROWS + 1))
    body = "".join(line("td", row) for row in rows[:NOTEBOOK_ROWS])
    html = f"<table><thead>{line('th', table.columns)}</thead><tbody>{body}</tbody></table>"
    if len(rows) > NOTEBOOK_ROWS or len(table.columns) > _NOTEBOOK_COLUMNS:
        html += f'<p style="{_STYLES["dim"]}">The table goes on: to_pandas() has all of it.</p>'
    return html


def shown_as(cell: Cell) -> str:
    return f"{cell:.3g}" if type(cell) is float else "" if cell is None else str(cell)


def cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"
