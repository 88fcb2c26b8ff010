"""Results go to standard output or a file; notes and progress go to standard error."""

from __future__ import annotations

import io
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from genekin.base.errors import InputError, choose
from genekin.base.progress import Progress
from genekin.client.files import format_of, replacing, require_folder
from genekin.client.layout import Block, Text, cut, shown_as
from genekin.client.results.record import Result
from genekin.client.search_layout import describe_query, name_notes
from genekin.formats.table_files import Cell, Table, write_page, write_table

if TYPE_CHECKING:
    from rich.console import Console


FORMATS = ("table", "tsv", "csv", "json", "xlsx", "html")
_NOT_TEXT = ("xlsx", "png", "pdf")
# Text from files must not be able to drive the terminal.
_CONTROLS = dict.fromkeys((*range(10), *range(11, 32), *range(127, 160)), " ")
_FIGURE = re.compile(r"(-?\d[\d.,%/e+-]*)?")
_COLUMN_WIDTH = 60
# How much of a table's last column should be in view before spare columns are kept.
_LAST_WIDTH = 36


def note(text: str) -> None:
    print(text.translate(_CONTROLS), file=sys.stderr, flush=True)


def note_query(result: Any) -> None:
    """What became of the query's names, and the result's own notes."""
    query = result.query.message
    for line in [*describe_query(query), *getattr(result, "notes", ()), *name_notes(query)]:
        note(line)


def show_progress() -> Progress:
    start = time.monotonic()
    return lambda step: note(f"[{time.monotonic() - start:4.0f} s] {step}")


@dataclass(frozen=True)
class Output:
    """Where a result goes, and in which format. Make it first, so that a typo costs no work."""

    format: str
    path: Path | None

    @classmethod
    def of(cls, format: str, path: Path | None, also: Sequence[str] = ()) -> Output:
        """`also` names the command's further formats, such as bed."""
        formats = list(dict.fromkeys((*FORMATS, *also)))
        if path and not format:
            return cls(format_of(path, formats[1:]), path)
        format = choose("format", format or "table", formats)
        if path:
            require_folder(path)
            if path.suffix.lstrip(".").lower() in set(formats) - {format}:
                raise InputError(f"--format {format} does not fit {path}. Drop --format.")
        elif format in _NOT_TEXT:
            raise InputError(f"The format {format} needs a file. Add --out FILE.{format}.")
        return cls(format, path)

    @contextmanager
    def stream(self) -> Iterator[IO[bytes]]:
        if self.path is None:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        else:
            with replacing(self.path) as file:
                yield file

    def write(self, result: Result, table: str = "", blocks: Iterable[Block] = ()) -> None:
        """Write a result's main table, or the named one; `blocks` is the main one on screen."""
        if self.format != "table":
            with self.stream() as stream:
                result.write(stream, self.format, table)
        elif blocks and not table:
            self.show(blocks, wrap=False)
        else:
            self.write_table(result.table(table))

    def write_table(self, table: Table) -> None:
        if self.format == "table":
            self.show([table])
            return
        with self.stream() as stream:
            if self.format == "html":
                write_page(table, stream)
            else:
                write_table(table, self.format, stream)

    def show(self, blocks: Iterable[Block], spare: Sequence[str] = (), wrap: bool = True) -> None:
        """Lay out for reading. The `spare` columns of a table go if the screen is narrow."""
        from rich.console import Console

        on_screen = self.path is None and sys.stdout.isatty()
        console = Console(
            file=(text := io.StringIO()),
            markup=False,
            emoji=False,
            highlight=False,
            soft_wrap=not wrap,
            force_terminal=on_screen,
            width=None if on_screen else 160,
        )
        for block in blocks:
            if not isinstance(block, Text):
                _print_table(console, block, spare)
            elif block.style == "heading":
                console.print(f"\n{block.text.translate(_CONTROLS)}", style="bold underline")
            else:
                console.print(block.text.translate(_CONTROLS), style=block.style)
        with self.stream() as stream:
            stream.write(text.getvalue().encode())


def _print_table(console: Console, table: Table, spare: Sequence[str]) -> None:
    """Aligned columns, cut at the edge of the screen. Rich's own tables take 1 ms for each row."""
    width = console.width
    limits = [_COLUMN_WIDTH] * (len(table.columns) - 1) + [width]
    aligned = list(map(_aligned, zip(table.columns, *table.rows, strict=True), limits))
    for name in spare:
        if sum(len(column[0]) + 2 for column in aligned[:-1]) + _LAST_WIDTH > width:
            aligned = [column for column in aligned if column[0].strip() != name]
    lines = [cut("  ".join(cells).rstrip(), width) for cells in zip(*aligned, strict=True)]
    if lines:
        console.out(lines[0], style="bold")
        console.file.writelines(f"{line}\n" for line in lines[1:])


def _aligned(column: Sequence[Cell], limit: int) -> list[str]:
    """A title and its cells, padded to one width; figures go to the right."""
    texts = list(map(shown_as, column))
    if not "".join(texts).isprintable():
        texts = [text.translate(_CONTROLS).replace("\n", " ") for text in texts]
    if (width := max(map(len, texts))) > limit:
        texts, width = [cut(text, limit) for text in texts], limit
    pad = str.rjust if all(map(_FIGURE.fullmatch, texts[1:])) else str.ljust
    return [pad(text, width) for text in texts]
