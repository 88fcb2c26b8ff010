"""Where the table is in a file that a person saved: its separator and its first row."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from genekin.formats.text import LINE_BYTES

Row = list[str]

# What a spreadsheet calls the row of sums that it adds.
TOTAL = r"(?i:(grand )?totals?:?)"
_NUMBER = re.compile(r"[-+\u2212]?(\d[\d.,]*(\s\d{3}[\d.,]*)*|[.,]\d+)([eE][-+]?\d+)?")

csv.field_size_limit(LINE_BYTES)


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def column_key(name: str) -> str:
    """`Gene ID`, `gene_id` and `GeneID` all name one column."""
    return re.sub(r"[\W_]", "", name.casefold())


def title_words(title: str) -> str:
    """`adj.P.Val` is `adj p val`."""
    return re.sub(r"[\W_]+", " ", title.casefold()).strip()


def padded(row: Row, width: int) -> Row:
    return row + [""] * (width - len(row))


def split_rows(text: str, separator: str) -> Iterator[Row]:
    """Trimmed cells. A quote that is never closed is an ordinary character."""
    quoting = csv.QUOTE_MINIMAL if text.count('"') % 2 == 0 else csv.QUOTE_NONE
    lines = io.StringIO(text.replace("\r\n", "\n").replace("\r", " "))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, quoting=quoting)  # type: ignore[arg-type]
    return ([*map(str.strip, row)] for row in reader)


def split_line(line: str, separator: str) -> Row:
    return next(split_rows(line, separator), [])


def split_table(text: str, separator: str, width: int) -> list[Row]:
    """As `split_rows`, but quotes join lines only if that leaves fewer rows short of `width`."""
    rows = list(split_rows(text, separator))
    if len(rows) >= text.count("\n") + (not text.endswith("\n")):
        return rows
    by_line = [split_line(line, separator) for line in text.split("\n")]
    return min(by_line, rows, key=lambda cut: sum(any(row) and len(row) < width for row in cut))


def find_separator(lines: Sequence[str]) -> str:
    """The character that cuts most lines into the same number of cells."""
    lines = [line for line in lines if line.strip() and not line.startswith(("#", "!"))]
    if 2 * sum("\t" in line for line in lines) >= len(lines):
        return "\t"

    def regular_lines(separator: str) -> int:
        widths = Counter(len(split_line(line.strip(), separator)) for line in lines)
        return max((count for width, count in widths.items() if width > 1), default=0)

    # The first wins a tie: a file with semicolons may hold decimal commas, and any holds spaces.
    counts = {separator: regular_lines(separator) for separator in "\t;,"}
    best = max(counts, key=counts.__getitem__)
    if 2 * counts[best] < len(lines):
        counts |= {separator: regular_lines(separator) for separator in "| "}
    return max(counts, key=counts.__getitem__)


def find_start(rows: Sequence[Row]) -> int:
    """The place of the table's first row, below any title, comments and empty rows."""
    filled = [sum(map(bool, row)) for row in rows]
    comment = [bool(row) and row[0].startswith(("#", "!")) for row in rows]
    body = [place for place in range(len(rows)) if filled[place] and not comment[place]]
    if not body:
        return len(rows)
    fullest = max(filled[place] for place in body)
    wide = [place for place in body if 2 * filled[place] > fullest]
    start = wide[0]
    # A title with a comma in it looks like a row, but the header below it is longer.
    for below in wide[1:]:
        if filled[below] <= filled[start] or any(map(is_number, rows[below])):
            break
        if not rows[start][0]:
            break
        start = below
    above = max((place for place in range(start) if comment[place]), default=-1)
    if above >= 0 and max(fullest, 2) <= filled[above] <= len(rows[start]):
        # A header behind a comment sign, as in NCBI's `#tax_id`.
        return above if filled[above] > 2 or not rows[above][0].startswith("# ") else start
    return start


def with_row_names(head: Sequence[Row]) -> Row:
    """The header of a table that starts with these rows. R writes no cell above its row names."""
    header, *rows = head
    longer = all(len(row) == len(header) + 1 for row in rows)
    return ["", *header] if longer and any(row[-1] for row in rows) else header
