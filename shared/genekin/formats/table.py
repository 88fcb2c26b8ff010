"""A table as people save it: any separator, a workbook or Parquet, under a title or comments."""

import io
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import polars as pl

from genekin.base.errors import InputError
from genekin.formats.layout import (
    Row,
    column_key,
    find_separator,
    find_start,
    is_number,
    padded,
    split_line,
    split_table,
    with_row_names,
)
from genekin.formats.text import read_bytes, to_utf8
from genekin.formats.workbook import is_workbook, read_sheets

_HEAD_ROWS = 40
_NOT_MEASURED = ["NA", "null", "#N/A"]
_PARQUET = b"PAR1"
_UNEVEN_GAPS = (b"  ", b"\n ", b" \n", b" \r", b"\t")
# Titles and comments that may stand above a table, in lines.
_PREAMBLE = 1000


class Table(ABC):
    """Cells by position. Whether the first row is a header is for the reader of a format to say."""

    name: str
    # The first rows that hold something, below any title, all of one length.
    head: list[Row]
    # Lines above the table.
    preamble: list[str]
    # A format may let later rows have optional cells at their end, which are then left out.
    ragged = False

    @abstractmethod
    def cells(self, skip: int, columns: Sequence[int] | None = None) -> pl.DataFrame:
        """Trimmed text below the first `skip` rows, with "" for an empty cell and no empty row.

        Columns are named by their position, and no type is guessed: `7` stays `7`.
        """

    def typed(self, skip: int, numeric: Collection[int]) -> pl.DataFrame | None:
        """A quick way to `cells` with `numeric` as floats, if they hold plain numbers only."""
        return None

    @property
    def header(self) -> Row:
        return self.head[0]

    def find(self, *names: str) -> int | None:
        """The position of the first of `names` that the header has, in any spelling."""
        keys = [column_key(cell) for cell in self.header]
        return next((keys.index(key) for key in map(column_key, names) if key in keys), None)

    def is_shaped(self, shape: str) -> bool:
        """Whether most rows start with numbers (n), text (t) or anything (.) in this order."""
        kinds = ("".join("tn"[is_number(cell)] for cell in row[: len(shape)]) for row in self.head)
        return 2 * sum(re.match(shape, row) is not None for row in kinds) >= len(self.head)

    def select(
        self, required: Sequence[str], optional: Sequence[str] = (), **other_titles: Sequence[str]
    ) -> pl.DataFrame:
        """Columns of text by name. An optional one that the table lacks is all empty."""
        places = {n: self.find(n, *other_titles.get(n, ())) for n in [*required, *optional]}
        if absent := [name for name in required if places[name] is None]:
            raise InputError(
                f"{self.name} needs a column named `{absent[0]}`. "
                f"Its header has: {', '.join(self.header[:12]):.300}."
            )
        found = {name: place for name, place in places.items() if place is not None}
        absent_columns = (pl.lit("").alias(name) for name in places if name not in found)
        return self.by_position(found, skip=1).with_columns(absent_columns).select(list(places))

    def by_position(self, places: Mapping[str, int], skip: int = 0) -> pl.DataFrame:
        """The columns at these positions, under these names."""
        cells = self.cells(skip, sorted(set(places.values())))
        return cells.select(pl.col(str(place)).alias(name) for name, place in places.items())

    def _set_head(self, rows: list[Row]) -> int:
        """Find the table among the first rows of its file, and return where it starts."""
        start = find_start(rows)
        head = [row for row in rows[start:] if any(row)][:_HEAD_ROWS]
        if not head:
            raise InputError(f"{self.name} is empty.")
        if head[0][0].lower().startswith(("<!doctype", "<html", "<?xml")):
            raise InputError(f"{self.name} is a web page or XML, not a table. Download it again.")
        width = max(map(len, head))
        head[0] = with_row_names(head)
        self.head = [padded(row, width) for row in head]
        self.preamble = [" ".join(row).strip() for row in rows[:start] if any(row)]
        return start


def is_binary_table(start: bytes) -> bool:
    return start.startswith(_PARQUET) or is_workbook(start)


def open_table(path: Path, sheet: str = "") -> Table:
    content = read_bytes(path)
    if content.startswith(_PARQUET):
        return _ParquetTable(content, path.name)
    if not is_workbook(content):
        return TextTable(to_utf8(content, path.name), path.name)
    sheets = read_sheets(content, path.name, sheet)
    # A sheet of one column holds notes, not a table.
    tables = {title: cells for title, cells in sheets.items() if cells.width > 1} or sheets
    if len(tables) > 1:
        raise InputError(
            f"{path.name} has several sheets: {', '.join(tables)}. Name one with the `sheet` key "
            "of its entry in the manifest, or save it as a file of its own."
        )
    return _SheetTable(next(iter(tables.values()), pl.DataFrame()), path.name)


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> pl.DataFrame:
    """The named columns of a table with a header, as trimmed text."""
    return open_table(path).select(required, optional)


class TextTable(Table):
    def __init__(self, utf8: bytes, name: str) -> None:
        self.name = name
        lines = _first_lines(utf8)
        self._separator = find_separator(lines)
        if self._separator == " " and (
            utf8[:1] == b" " or any(gap in utf8 for gap in _UNEVEN_GAPS)
        ):
            # Columns that are lined up with spaces.
            utf8 = b"\n".join(line.strip() for line in utf8.split(b"\n"))
            utf8 = re.sub(rb'("[^"\n]*")| +', lambda found: found[1] or b"\t", utf8)
            lines, self._separator = _first_lines(utf8), "\t"
        # Line by line, so that a stray quote in a title cannot swallow the header.
        rows = [split_line(line, self._separator) for line in lines]
        start = self._set_head(rows)
        self._utf8 = utf8
        self._starts = [place for place in range(start, len(rows)) if any(rows[place])]

    def cells(self, skip: int, columns: Sequence[int] | None = None) -> pl.DataFrame:
        try:
            frame = self._parse(skip, columns)
        except pl.exceptions.PolarsError:
            separator, lines = self._separator.encode(), filter(bytes.strip, self._lines(skip))
            if {line.count(separator) + 1 for line in lines} == {len(self.header)}:
                # No quote hides a separator or a line end. BioGRID's large files have stray ones.
                frame = self._parse(skip, columns, quote=None).select(_unquoted(pl.all()))
            else:
                frame = self._parse_irregular(skip, columns)
        return _tidy(frame)

    def typed(self, skip: int, numeric: Collection[int]) -> pl.DataFrame | None:
        # Looking for NA in every cell takes a third longer, so it waits for a reason.
        seen = any(cell in _NOT_MEASURED for row in self.head for cell in row)
        for missing in [_NOT_MEASURED] if seen else [None, _NOT_MEASURED]:
            with suppress(pl.exceptions.PolarsError):
                frame = self._parse(skip, numeric=numeric, missing=missing)
                return frame.with_columns(pl.col(pl.String).str.strip_chars().fill_null(""))
        return None

    def _parse(
        self,
        skip: int,
        columns: Sequence[int] | None = None,
        numeric: Collection[int] = (),
        missing: list[str] | None = None,
        quote: str | None = '"',
    ) -> pl.DataFrame:
        places = range(len(self.header))
        frame = pl.read_csv(
            self._utf8,
            has_header=False,
            separator=self._separator,
            skip_lines=self._line(skip),
            schema={str(i): pl.Float64 if i in numeric else pl.String for i in places},
            columns=columns,
            null_values=missing,
            quote_char=quote,
            truncate_ragged_lines=self.ragged,
        )
        quoted = quote and b'"' in self._utf8
        if quoted and frame.height < self._utf8.count(b"\n") - self._line(skip):
            raise pl.exceptions.ComputeError("a quote joins lines, and may be a stray one")
        return frame

    def _lines(self, skip: int) -> Iterator[bytes]:
        return islice(io.BytesIO(self._utf8), self._line(skip), None)

    def _line(self, row: int) -> int:
        return self._starts[row] if row < len(self._starts) else self._starts[-1] + 1

    def _parse_irregular(self, skip: int, columns: Sequence[int] | None) -> pl.DataFrame:
        """Slower, for rows of unequal length and quotes in the middle of a cell."""
        first, width = self._line(skip), len(self.header)
        text = b"".join(self._lines(skip)).decode()
        rows = []
        for line, row in enumerate(split_table(text, self._separator, width), first + 1):
            if any(row[width:]) and not self.ragged:
                raise InputError(
                    f"{self.name}, line {line}, has {len(row)} cells, but the table has {width} "
                    "columns. Put quotes around a cell that holds the separator."
                )
            rows.append(padded(row[:width], width))
        frame = pl.DataFrame(rows, {str(i): pl.String for i in range(width)}, orient="row")
        return frame if columns is None else frame.select(map(str, columns))


class _SheetTable(Table):
    def __init__(self, cells: pl.DataFrame, name: str) -> None:
        self.name = name
        cells = _tidy(_by_position(cells)) if cells.width else cells
        self._cells = cells.slice(self._set_head(list(map(list, cells.head(_HEAD_ROWS).rows()))))

    def cells(self, skip: int, columns: Sequence[int] | None = None) -> pl.DataFrame:
        body = self._cells.slice(skip)
        return body if columns is None else _tidy(body.select(map(str, columns)))


class _ParquetTable(Table):
    def __init__(self, content: bytes, name: str) -> None:
        self.name, self.preamble = name, []
        try:
            frame = pl.read_parquet(content)
            self._frame = _by_position(frame)
            rows = _tidy(self._frame.head(_HEAD_ROWS)).rows()
        except pl.exceptions.PolarsError as error:
            raise InputError(f"Cannot read {name} as a Parquet table: {error}") from error
        self.head = [frame.columns, *map(list, rows)]

    def cells(self, skip: int, columns: Sequence[int] | None = None) -> pl.DataFrame:
        body = _tidy(self._frame if columns is None else self._frame.select(map(str, columns)))
        if skip:
            return body.slice(skip - 1)
        header = pl.DataFrame({name: [self.header[int(name)]] for name in body.columns})
        return pl.concat([header, body])

    def typed(self, skip: int, numeric: Collection[int]) -> pl.DataFrame | None:
        if skip != 1 or not all(self._frame.dtypes[place].is_numeric() for place in numeric):
            return None
        text = pl.exclude(list(map(str, numeric))).cast(pl.String).str.strip_chars().fill_null("")
        return self._frame.with_columns(text)


def _first_lines(utf8: bytes) -> list[str]:
    lines, rows = [], 0
    for line in islice(io.BytesIO(utf8), _PREAMBLE):
        lines.append(line.decode())
        rows += bool(line.strip()) and not line.startswith((b"#", b"!"))
        if rows == _HEAD_ROWS:
            break
    return lines


def _by_position(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.rename({name: str(place) for place, name in enumerate(frame.columns)})


def _unquoted(cells: pl.Expr) -> pl.Expr:
    inner = cells.str.extract(r'^\s*"((?:[^"]|"")*)"\s*$').str.replace_all('""', '"', literal=True)
    return pl.when(inner.is_null()).then(cells).otherwise(inner)


def _tidy(frame: pl.DataFrame) -> pl.DataFrame:
    text = frame.select(pl.all().cast(pl.String).str.strip_chars().fill_null(""))
    filled = text.select(pl.any_horizontal(pl.all() != "")).to_series()
    return text if filled.all() else text.filter(filled)
