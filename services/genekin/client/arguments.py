"""What Python callers pass as genes, sets and counts, checked and made plain."""

from __future__ import annotations

import io
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from inspect import signature
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, ParamSpec, TypeAlias, TypeVar

from genekin.base import limits
from genekin.base.errors import InputError, LimitError
from genekin.client.results.common import GeneList
from genekin.client.results.record import Record

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

# Names, ids, or records that have a `gene_id`, such as hits. A string is a list as it is typed.
Names: TypeAlias = str | Iterable[str | int | Record]
# A file, its bytes, or a data frame, of which one column names genes.
GeneTable: TypeAlias = "Path | pd.DataFrame | pl.DataFrame"
Genes: TypeAlias = "Names | GeneTable | GeneList"
# Genes by the name of their set, such pairs, or a GMT file.
GeneSets: TypeAlias = Mapping[str, Names] | Iterable[tuple[str, Names]] | Path
Top: TypeAlias = int | Literal["all"]

_FILE_NAME = re.compile(r"[^\n]{1,300}\.(csv|tsv|txt|xlsx|rnk|gmt|gz)")
_LARGEST_COUNT = 2**31 - 1

P = ParamSpec("P")
R = TypeVar("R")


def same_arguments_as(
    source: Callable[P, Any],
) -> Callable[[Callable[..., R]], Callable[P, R]]:
    """Declare that a function hands its arguments on to `source`, for help() and type checkers."""

    def declare(function: Callable[..., R]) -> Callable[P, R]:
        returns = signature(function).return_annotation
        function.__signature__ = signature(source).replace(return_annotation=returns)  # type: ignore[attr-defined]
        _, _, options = (source.__doc__ or "").partition("\n")
        function.__doc__ = f"{function.__doc__}\n{options}"
        return function

    return declare


def names(genes: Any, argument: str = "genes") -> list[str]:
    """A list of names as text, or a TypeError that says what to pass in its place."""
    if isinstance(genes, str):
        if argument not in ("study", "tag") and _FILE_NAME.fullmatch(genes):
            raise TypeError(f"A string is read as names. For a file, pass Path({genes!r}).")
        return [genes]
    if (
        not isinstance(genes, Iterable)
        or isinstance(genes, bytes | bytearray | Mapping | io.IOBase)
        or len(getattr(genes, "shape", ())) > 1
    ):
        raise TypeError(
            f"{argument} takes a list of names, not {type(genes).__name__}.{_instead(genes)}"
        )
    return [gene if type(gene) is str else _name(gene, argument) for gene in genes]


def _instead(given: Any) -> str:
    if hasattr(given, "var_names"):
        return " Pass some of its var_names, or make it a study with add_study()."
    if hasattr(given, "hits"):
        return " Pass its hits, or pass it as hits_of."
    if isinstance(given, Mapping):
        return " For several sets, use batch(); for its keys, pass list() of it."
    return " For a file, pass its Path." if isinstance(given, bytes | io.IOBase) else ""


def _name(gene: Any, argument: str) -> str:
    if isinstance(gene, str):
        return str(gene)
    if isinstance(gene, Record) and hasattr(gene, "gene_id"):
        return str(gene.gene_id)
    # A column of Entrez ids becomes floats once it has had a gap.
    if isinstance(gene, Real) and not isinstance(gene, bool) and float(gene).is_integer():
        return str(int(float(gene)))
    raise TypeError(
        f"{argument} takes names or ids, but holds {gene!r:.40}. Drop missing values; "
        "from a column of figures, pass its index."
    )


def is_table(genes: Any) -> bool:
    # A library that has not been imported has made no data frame.
    frames = [sys.modules[name].DataFrame for name in ("pandas", "polars") if name in sys.modules]
    return isinstance(genes, (Path, *frames))


def table_bytes(table: Any) -> bytes:
    """A file's content, or a data frame as the file that it would be saved as."""
    if isinstance(table, Path):
        with table.expanduser().open("rb") as stream:
            content: bytes = stream.read(limits.REQUEST_BYTES + 1)
    elif isinstance(table, bytes):
        content = table
    elif not is_table(table):
        raise TypeError(f"Expected a Path, bytes or a data frame, not {type(table).__name__}.")
    else:
        content = _frame_bytes(table)
    if len(content) > limits.REQUEST_BYTES:
        raise LimitError("The table is past the limit of 16 MB for a gene list.")
    return content


def _frame_bytes(frame: Any) -> bytes:
    if hasattr(frame, "write_csv"):
        return str(frame.write_csv(separator="\t")).encode()
    import pandas as pd

    # Row numbers would pass for Entrez ids; an index of whole numbers counts only if it is named.
    numbered = pd.api.types.is_integer_dtype(frame.index) and frame.index.name is None
    return str(frame.to_csv(sep="\t", index=not numbered)).encode()


def named_lists(sets: GeneSets) -> list[tuple[str, list[str]]]:
    if isinstance(sets, Path):
        from genekin.formats.gmt import read_gmt

        return read_gmt(sets.expanduser(), warnings.warn)
    pairs = sets.items() if isinstance(sets, Mapping) else sets
    if isinstance(pairs, Iterable) and not isinstance(pairs, str):
        listed = list(pairs)
        if all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in listed):
            return [(str(name), names(genes, f"The set {name!r:.40}")) for name, genes in listed]
    raise TypeError("sets takes a dict of names to lists of genes, such pairs, or a GMT's Path.")


def count(number: Any, argument: str) -> int | None:
    if number is None:
        return None
    if not isinstance(number, Integral):
        raise InputError(f"{argument} takes a whole number, not {number!r}.")
    return max(0, min(int(number), _LARGEST_COUNT))
