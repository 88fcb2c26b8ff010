"""GMT: one gene set a line, as name, description and genes."""

import sys
from pathlib import Path

from genekin.base.errors import InputError
from genekin.formats.layout import split_rows
from genekin.formats.text import read_bytes, to_utf8
from genekin.formats.workbook import is_workbook, read_sheets


def read_gmt(path: Path) -> list[tuple[str, list[str]]]:
    """Each set's name and genes, in the file's order."""
    rows = [row for row in _read_rows(path) if any(row) and not row[0].startswith("#")]
    # Lines above the first set are a title.
    first = next((place for place, row in enumerate(rows) if any(row[2:])), None)
    if first is None:
        raise InputError(
            f"{path.name} holds no gene set. In GMT each line has a name, a description and "
            "then the genes, with tabs between them."
        )
    sets = {}
    for name, *rest in rows[first:]:
        if not name or name in sets:
            problem = f"two sets named {name[:80]!r}" if name else "a set with no name"
            raise InputError(f"{path.name} has {problem}. Give each set a name of its own.")
        sets[name] = [gene for gene in rest[1:] if gene]
    return list(sets.items())


def _read_rows(path: Path) -> list[list[str]]:
    content = read_bytes(path)
    if is_workbook(content):
        sheets = read_sheets(content, path.name).values()
        return [[(cell or "").strip() for cell in row] for cells in sheets for row in cells.rows()]
    text = to_utf8(content, path.name).decode()
    rows = split_rows(text, "\t" if "\t" in text else max(",;", key=text.count))
    # Sets repeat the same genes, so each name is kept once.
    return [list(map(sys.intern, row)) for row in rows]
