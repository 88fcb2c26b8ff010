"""Makes a request from a method's arguments. Each fills the field that has its name."""

import warnings
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, Generic, TypeVar

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from genekin.base.errors import InputError
from genekin.client.arguments import count, is_table, named_lists, names
from genekin.client.results.common import GeneList
from genekin.client.results.ranking import SearchResult
from genekin.v1.ranking_pb2 import SearchRequest

Request = TypeVar("Request", bound=Message)

# The lists for which a table is not read as it is for a query.
ROLES = ("candidates", "background", "ranking")
# By list, the keywords that choose from its table.
TABLE_OPTIONS = {
    "genes": ("column", "signed", "contrast", "max_padj", "min_fold"),
    "ranking": ("rank_by",),
}
# By a field's type, what it takes. Protobuf's own error would not name the keyword.
_KINDS: dict[int, tuple[Any, str]] = {
    FieldDescriptor.TYPE_STRING: (str, "a string"),
    FieldDescriptor.TYPE_DOUBLE: (Real, "a number"),
    FieldDescriptor.TYPE_MESSAGE: (SearchRequest | dict, "the result of a search"),
}


class Prepared(Generic[Request]):
    """A `request`, and `notes` on what was chosen from its tables."""

    def __init__(
        self, kind: type[Request], given: Mapping[str, Any], read_table: Callable[..., GeneList]
    ) -> None:
        self._given, self._read_table = given, read_table
        self.notes: list[str] = []
        self._rows_left_out = False
        fields: Any = kind.DESCRIPTOR.fields_by_name
        values = self._gene_lists() if "genes" in given else {}
        if "all_hits" in fields and given["top"] == "all":
            values |= {"top": None, "all_hits": True}
        if "perturbation" in fields:
            shares = fields["perturbation"].message_type.fields_by_name
            values["perturbation"] = {name: given[name] for name in shares}
        for name, value in given.items():
            if name in fields and name not in values:
                values[name] = _checked(fields[name], value)
        self.request = kind(**values)

    def send(self, method: Callable[[Request], Any]) -> Any:
        """The response, with the notes before its own. A report has them in its search."""
        response = method(self.request)
        if self.notes and hasattr(noted := getattr(response, "search", response), "notes"):
            noted.notes[:0] = self.notes
        elif self._rows_left_out:
            # This kind of result has no notes.
            warnings.warn(" ".join(self.notes), stacklevel=3)
        return response

    def _gene_lists(self) -> dict[str, Any]:
        given, query = self._given, self._read("genes")
        lists: dict[str, Any] = {"genes": _joined(query)}
        for name in filter(given.__contains__, ("down", "hits", *ROLES)):
            absent = name == "candidates" and given[name] is None
            lists[name] = None if absent else _joined(self._read(name))
        if lists.get("candidates") == []:
            raise InputError("The list of candidates is empty, so no gene could be listed.")
        if isinstance(query, GeneList):
            if "background" in lists:
                lists["background"] = lists["background"] or query.background
            if "down" in lists:
                lists["genes"], falling = self._sides(query)
                lists["down"] = falling + lists["down"]
        return lists

    def _read(self, argument: str) -> GeneList | list[str]:
        given, genes = self._given, self._given[argument]
        table = {name: given[name] for name in TABLE_OPTIONS.get(argument, ()) if name in given}
        if not is_table(genes):
            if chosen := [name for name, value in table.items() if value not in ("", None)]:
                raise InputError(f"{chosen[0]} chooses from a table. Pass a data frame or a Path.")
            return genes if isinstance(genes, GeneList) else names(genes, argument)
        role = argument if argument in ROLES else "query"
        whose = given["node" if role == "candidates" and given["own_genes"] else "species"]
        try:
            found = self._read_table(genes, species=whose, role=role, **table)
        except InputError as error:
            if error.advice and error.advice.option not in ("species", *table):
                cause = f"{error.cause} Pass {argument} through read_gene_list() first."
                raise InputError(cause, error.advice) from None
            raise
        self.notes += found.notes
        self._rows_left_out |= bool(found.cutoffs and found.cutoffs.taken < found.cutoffs.tested)
        return found

    def _sides(self, query: GeneList) -> tuple[list[str], list[str]]:
        """The genes that go up and down. Only a search that is not split needs a column named."""
        up, down = query.genes, query.down
        if query.falling and self._given.get("split", True):
            falling = set(query.falling)
            up, down = [gene for gene in up if gene not in falling], query.falling
        if down and not up:
            self.notes.append("Every gene goes down, so they are searched as one list.")
            return down, []
        return up, down


def _joined(listed: GeneList | list[str]) -> list[str]:
    return listed.genes + listed.down if isinstance(listed, GeneList) else listed


def _checked(field: Any, value: Any) -> Any:
    if field.name == "sets":
        return [{"name": name, "genes": genes} for name, genes in named_lists(value)]
    if field.is_repeated:
        return names(value, field.name)
    if field.name == "top" and "all_hits" in field.containing_type.fields_by_name:
        return count(value, 'top, unless "all",')
    if field.type == field.TYPE_INT32:
        return count(value, field.name)
    if isinstance(value, SearchResult):
        value = value.request
    kinds, wanted = _KINDS.get(field.type, (object, ""))
    if value is not None and not isinstance(value, kinds):
        raise TypeError(f"{field.name} takes {wanted}, not {type(value).__name__}.")
    return value
