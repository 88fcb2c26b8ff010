"""Expression files of every format, told apart by their content."""

from collections.abc import Iterator
from pathlib import Path

from genekin.formats.matrix import Matrix, read_matrix
from genekin.formats.table import open_table


def read_expression(path: Path, *, sheet: str = "", **others: object) -> Iterator[Matrix]:
    yield read_matrix(open_table(path, sheet))
