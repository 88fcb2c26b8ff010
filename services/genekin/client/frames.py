"""Tables as data frames. Neither conversion needs pyarrow."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from genekin.formats.table_files import Cell, Table

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

# Left alone, pandas would turn ranks with gaps into floats, and flags into objects.
_WITH_GAPS: dict[type, Any] = {int: "Int64", bool: "boolean", float: float}


class Tabular:
    """Whatever has one table."""

    def table(self) -> Table:
        raise NotImplementedError

    def to_pandas(self) -> pd.DataFrame:
        """`table()` as a pandas frame."""
        return to_pandas(self.table())

    def to_polars(self) -> pl.DataFrame:
        """`table()` as a Polars frame."""
        return to_polars(self.table())


def to_polars(table: Table) -> pl.DataFrame:
    import polars as pl

    return pl.DataFrame(_columns(table), strict=False)


def to_pandas(table: Table) -> pd.DataFrame:
    import pandas as pd

    def column(cells: Sequence[Cell]) -> Any:
        if None not in cells:
            return cells
        kind = type(next((cell for cell in cells if cell is not None), 0.0))
        return pd.Series(cells, dtype=_WITH_GAPS.get(kind))

    return pd.DataFrame({name: column(cells) for name, cells in _columns(table).items()})


def _columns(table: Table) -> dict[str, Sequence[Cell]]:
    columns = list(zip(*table.rows, strict=True)) or [()] * len(table.columns)
    return dict(zip(table.columns, columns, strict=True))
