"""Reads and writes the source files that the builder itself makes, beside a manifest."""

import filecmp
import gzip
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from genekin.formats.text import read_lines


@contextmanager
def create_text(path: Path) -> Iterator[IO[str]]:
    """A text file that appears only once it is whole, gzipped if its name ends in .gz."""
    with create_file(path) as file:
        # With no date in it, the same text gives the same bytes, and so the same corpus.
        packed = gzip.GzipFile("", "wb", 4, file, mtime=0) if path.suffix == ".gz" else file
        with io.TextIOWrapper(packed, "utf-8", newline="") as text:
            yield text


@contextmanager
def create_file(path: Path) -> Iterator[io.BufferedWriter]:
    """A file that appears only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        # A file that is touched would be read again by the next build.
        if not (path.exists() and filecmp.cmp(partial, path, shallow=False)):
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_fasta(path: Path, sequences: Iterable[tuple[str, str]]) -> None:
    with create_text(path) as fasta:
        fasta.writelines(f">{name}\n{sequence}\n" for name, sequence in sequences)


def write_rows(path: Path, rows: Iterable[Iterable[object]]) -> None:
    """A table with tabs between its cells, of which none needs quotes."""
    with create_text(path) as table:
        table.writelines("\t".join(map(str, row)) + "\n" for row in rows)


def tab_rows(path: Path) -> Iterator[list[str]]:
    """Stream a provider's table, in which no cell is quoted."""
    return (line.split("\t") for line in read_lines(path) if line.strip())
