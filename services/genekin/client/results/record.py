"""What every result can do.

A record is a read-only view of a message. Nothing is copied until it is read, so a ranking of a
whole genome costs no more to return than one of ten genes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, ClassVar, TypeVar

from google.protobuf.message import Message

from genekin.base.errors import choose
from genekin.base.memo import cached_property
from genekin.client import frames
from genekin.client.files import format_of, replacing
from genekin.client.layout import Block, Text, as_html
from genekin.formats.results import FILE_FORMATS, is_record, table_of, table_of_list, write_response
from genekin.formats.table_files import Table

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl
    from matplotlib.figure import Figure

PICTURE_FORMATS = ("svg", "png", "pdf")
_REPR_WIDTH = 200
_CLASSES: dict[Any, type[Record]] = {}


class Record:
    """A message's fields as attributes: lists for what is repeated, and None for what is absent.

    Fields come from the message, so none can be missed; a subclass' annotations give their types.
    """

    def __init__(self, message: Any) -> None:
        self.message = message

    def __init_subclass__(cls, of: Any = None) -> None:
        if of is None:
            return
        _CLASSES[of.DESCRIPTOR] = cls
        for field in of.DESCRIPTOR.fields:
            # A part that is declared without None is there even when empty, such as `confidence`.
            may_lack = cls.__annotations__.get(field.name, "None").endswith("None")
            attribute = _attribute(field, may_lack)
            setattr(cls, field.name, attribute)
            attribute.__set_name__(cls, field.name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self.message == other.message

    def __reduce__(self) -> tuple[Callable[[Any], Record], tuple[Message]]:
        return view, (self.message,)

    def __repr__(self) -> str:
        shown = [
            f"{field.name}={value:.3g}" if type(value) is float else f"{field.name}={value!r}"
            for field in self.message.DESCRIPTOR.fields
            if not (field.is_repeated or field.message_type)
            if (value := getattr(self, field.name)) != ""
        ]
        text = ", ".join(shown)
        cut = text if len(text) <= _REPR_WIDTH else f"{text[:_REPR_WIDTH]}..."
        return f"{type(self).__name__}({cut})"

    def to_dict(self) -> dict[str, Any]:
        """Every field, as plain dicts and lists."""
        return {f.name: _plain(getattr(self, f.name)) for f in self.message.DESCRIPTOR.fields}


R = TypeVar("R", bound=Record)


class Rows(list[R], frames.Tabular):
    """A list of records, such as `result.hits`, that converts to a data frame."""

    def __init__(self, records: Iterable[R], descriptor: Any) -> None:
        super().__init__(records)
        self._descriptor = descriptor

    def table(self) -> Table:
        """A row for each record."""
        return table_of_list([record.message for record in self], self._descriptor)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore_rows, (self[:], _message_class(self._descriptor)())

    def __repr__(self) -> str:
        more = [f"and {len(self) - 5:,} more"] * (len(self) > 5)
        return "[" + ",\n ".join([*map(repr, self[:5]), *more]) + "]"

    def _repr_html_(self) -> str:
        return as_html([self.table()])


class Result(Record):
    """The answer to one command."""

    # The extensions that `save` knows.
    formats: ClassVar[Sequence[str]] = FILE_FORMATS

    def table(self, name: str = "") -> Table:
        return table_of(self.message, name)

    def to_pandas(self, table: str = "") -> pd.DataFrame:
        """The main table, as the command writes it, or the list that `table` names."""
        return frames.to_pandas(self.table(table))

    def to_polars(self, table: str = "") -> pl.DataFrame:
        """The main table, as the command writes it, or the list that `table` names."""
        return frames.to_polars(self.table(table))

    def save(self, path: str | Path, table: str = "") -> None:
        """Write a file, whose extension picks the format as with the command's --out."""
        path = Path(path).expanduser()
        kind = format_of(path, self.formats)
        with replacing(path) as stream:
            self.write(stream, kind, table)

    def write(self, stream: IO[bytes], format: str, table: str = "") -> None:
        """Write to an open binary file, in one of `formats`; cyjs is a network for Cytoscape."""
        if (kind := choose("format", format, self.formats)) == "cyjs":
            from genekin.formats.cytoscape import write_cytoscape

            write_cytoscape(self.message, stream)
        else:
            write_response(self.message, kind, stream, partial(self.table, table))

    def summary(self) -> str:
        """The result in one line."""
        return ", ".join(
            f"{count:,} {field.name}"
            for field in self.message.DESCRIPTOR.fields
            if field.is_repeated and field.message_type
            if (count := len(getattr(self.message, field.name)))
        )

    def _blocks(self) -> Iterable[Block]:
        return [
            Text(self.summary(), "bold"),
            *map(Text, getattr(self, "notes", ())),
            self.table(),
        ]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.summary() or 'empty'}>"

    def _repr_html_(self) -> str:
        return as_html(self._blocks())


class DrawnResult(Result):
    """A result that has a figure."""

    formats: ClassVar[Sequence[str]] = (*FILE_FORMATS, *PICTURE_FORMATS)

    def plot(self) -> Figure:
        """A Matplotlib figure, which a notebook shows and `savefig` writes."""
        raise NotImplementedError

    def write(self, stream: IO[bytes], format: str, table: str = "") -> None:
        if format in PICTURE_FORMATS:
            self.plot().savefig(stream, format=format, dpi=150)
        else:
            super().write(stream, format, table)


def view(message: Message) -> Record:
    return _class_of(message.DESCRIPTOR)(message)


def to_frame(result: Result | Iterable[Record]) -> pl.DataFrame:
    """A Polars frame of a result's main table, or of any list in it, such as `result.hits[:10]`."""
    if isinstance(result, Result | Rows):
        return result.to_polars()
    messages = [record.message for record in result]
    table = table_of_list(messages, messages[0].DESCRIPTOR) if messages else Table([], [])
    return frames.to_polars(table)


def _class_of(descriptor: Any) -> type[Record]:
    if descriptor not in _CLASSES:
        type(descriptor.name, (Record,), {}, of=_message_class(descriptor))
    return _CLASSES[descriptor]


def _message_class(descriptor: Any) -> type[Message]:
    # Seldom needed, and slow to import.
    from google.protobuf.message_factory import GetMessageClass

    return GetMessageClass(descriptor)


def _attribute(field: Any, may_lack: bool) -> Any:
    name = field.name
    read = attrgetter(f"message.{name}")

    def collection(record: Record) -> Any:
        values = read(record)
        if is_record(field):
            return Rows(map(_class_of(field.message_type), values[:]), field.message_type)
        if not field.message_type:
            return values[:]
        return {k: view(v) if isinstance(v, Message) else v for k, v in sorted(values.items())}

    def part(record: Record) -> Record | None:
        return None if may_lack and not record.message.HasField(name) else view(read(record))

    def figure(record: Record) -> Any:
        return read(record) if record.message.HasField(name) else None

    if field.is_repeated or field.message_type:
        return cached_property(collection if field.is_repeated else part)
    return property(figure if field.has_presence else read)


def _restore_rows(records: list[R], empty: Message) -> Rows[R]:
    return Rows(records, empty.DESCRIPTOR)


def _plain(value: Any) -> Any:
    if isinstance(value, Record):
        return value.to_dict()
    if isinstance(value, dict):
        return {key: _plain(entry) for key, entry in value.items()}
    return list(map(_plain, value)) if isinstance(value, list) else value
