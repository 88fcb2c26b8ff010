"""Results as data frames."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from google.protobuf.message import Message

from genekin.formats.results import Table, batch_table, hit_table, table_of, tabulate
from genekin.v1.ranking_pb2 import Hit, SetRanking

if TYPE_CHECKING:
    import polars as pl


def to_frame(result: Message | Iterable[Message]) -> pl.DataFrame:
    """A Polars frame of a result's main table, or of any list in it, such as `result.nodes`."""
    import polars as pl

    table = table_of(result) if isinstance(result, Message) else _table_of_list(list(result))
    return pl.DataFrame(list(table.rows), table.columns, orient="row", infer_schema_length=None)


def _table_of_list(messages: list[Any]) -> Table:
    if not messages:
        return Table([], [])
    if isinstance(messages[0], Hit):
        return hit_table(messages)
    if isinstance(messages[0], SetRanking):
        return batch_table(messages, details=any(m.HasField("confidence") for m in messages))
    return tabulate(messages, messages[0].DESCRIPTOR)
