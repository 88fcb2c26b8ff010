"""The options that commands share, and what they open or read."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from functools import cache, wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import typer

from genekin.base import limits
from genekin.base.errors import InputError
from genekin.cli.output import Output, note, note_query, show_progress
from genekin.cli.sequences import SequenceFile, identified_genes
from genekin.client import Client, connect
from genekin.client.preparation import ROLES, TABLE_OPTIONS
from genekin.client.results.common import GeneList
from genekin.client.results.corpus import CorpusInfo
from genekin.client.results.record import Result
from genekin.v1 import gene_list_pb2

R = TypeVar("R", bound=Result)

Genes = Annotated[
    list[str] | None, typer.Argument(metavar="GENE...", help="Symbols, aliases, ids or GO terms.")
]
Corpus = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Default: GENEKIN_CORPUS, or else the bundled example."),
]
Server = Annotated[
    str, typer.Option(metavar="HOST:PORT", help="Ask a gRPC server instead of a corpus.")
]
Method = Annotated[str, typer.Option(metavar="network|msgr", help="Default: network.")]
Evidence = Annotated[
    str,
    typer.Option(
        metavar="data|expression|all",
        help="Default: data, which is every assay. all adds networks and shared papers.",
    ),
]
Node = Annotated[
    str, typer.Option(metavar="NAME", help="A species, an ancestor, or combined (the default).")
]
Format = Annotated[
    str, typer.Option("--format", metavar="table|tsv|csv|json", help="Default: table.")
]
Out = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write here; the extension picks the format.")
]
IncludeQuery = Annotated[bool, typer.Option("--include-query", help="List query genes too.")]
HideParalogs = Annotated[
    bool, typer.Option("--hide-paralogs", help="Leave out paralogs of the query.")
]
CodingOnly = Annotated[bool, typer.Option("--coding-only", help="List protein-coding genes only.")]
Down = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Genes that move against the query.")
]
Background = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="The genes that could have been in the list. Default: those that its table tested.",
    ),
]
Hits = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, help="Search with the genes, and test the first N hits."),
]
Namespace = Annotated[
    str, typer.Option(metavar="process|function|component", help="One part of the ontology.")
]


@dataclass(frozen=True)
class Common:
    """Which corpus and species a command asks, and where its result goes."""

    species: Annotated[str, typer.Option(metavar="NAME", help="Default: the corpus' first.")] = ""
    corpus: Corpus = None
    server: Server = ""
    format: Format = ""
    out: Out = None

    def output(self, *also: str) -> Output:
        return Output.of(self.format, self.out, also)

    def open(self) -> Client:
        return open_client(self.corpus, self.server)

    def ask(self, method: Callable[..., R], /, **options: Any) -> R:
        """Call a method of the client, and say what became of the genes."""
        with self.open() as kin:
            result = method(kin, **self.arguments(kin, **options))
        note_query(result)
        return result

    def arguments(self, kin: Client, **options: Any) -> dict[str, Any]:
        """Options, by the client's names for them, with their files read.

        One that was not given is left to the client. `hits_of` is how many hits of the genes.
        """

        def read(name: str, value: Any) -> Any:
            if isinstance(value, Query):
                return value.read(kin, self.species)
            if name == "sets":
                return read_sets(value)
            if isinstance(value, Path):
                return read_list(kin, value, self.species, name if name in ROLES else "")
            return parse_top(value) if name == "top" and isinstance(value, str) else value

        given = {name: read(name, v) for name, v in options.items() if v not in (None, "")}
        if hits := given.get("hits_of"):
            search = kin.prepare("search", given.pop("genes"), species=self.species, top=hits)
            given["hits_of"] = search.request
        return given | {"species": self.species}


@dataclass(frozen=True)
class Query:
    """The ways to give a command its genes."""

    genes: Genes = None
    genes_file: Annotated[
        Path | None,
        typer.Option("--genes", metavar="FILE", help="A gene list or table; - for standard input."),
    ] = None
    sequence: SequenceFile = None
    column: Annotated[
        str, typer.Option(metavar="NAME", help="The column of --genes that names the genes.")
    ] = ""
    contrast: Annotated[
        str, typer.Option(metavar="NAME|all", help="Which cluster or comparison of --genes.")
    ] = ""
    max_padj: Annotated[
        float | None,
        typer.Option(
            metavar="P", help="Take the rows with an adjusted p below this; default 0.05."
        ),
    ] = None
    min_fold: Annotated[
        float | None,
        typer.Option(metavar="X", help="Take only rows that change X-fold, up or down."),
    ] = None

    def __bool__(self) -> bool:
        return bool(self.genes or self.genes_file or self.sequence)

    def read(self, kin: Client, species: str, signed: str = "") -> GeneList:
        """The genes given as arguments, and then those of the sequences and of the file."""
        if not self:
            raise InputError("No genes. Give them as arguments, or with --genes FILE.")
        options = vars(self) | {"signed": signed}
        table = {name: options[name] for name in TABLE_OPTIONS["genes"]}
        listed = gene_list_pb2.GeneList()
        if self.genes_file:
            listed = _read_file(kin, self.genes_file, species=species, **table).message
        elif given := [name for name, value in table.items() if value not in ("", None)]:
            raise InputError(f"--{given[0].replace('_', '-')} reads a table. Add --genes FILE.")
        named = self.genes or []
        if self.sequence:
            named = named + identified_genes(kin, self.sequence, species, needed=not named)
        listed.genes[:0] = named
        return GeneList(listed)


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Lets a command take a dataclass of options as one argument, which Typer cannot."""

    @wraps(command)
    def run(**given: Any) -> None:
        _call(command, given)

    parameters = _options(command)
    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


@cache
def _parameters(taker: Callable[..., Any]) -> list[Parameter]:
    return list(signature(taker, eval_str=True).parameters.values())


def _options(taker: Callable[..., Any]) -> list[Parameter]:
    """A command's own options come before those that every command has."""
    return [
        option.replace(kind=Parameter.KEYWORD_ONLY)
        for each in sorted(_parameters(taker), key=lambda each: each.annotation is Common)
        for option in (_options(each.annotation) if _is_group(each) else [each])
    ]


def _call(taker: Callable[..., Any], given: dict[str, Any]) -> Any:
    return taker(
        **{
            each.name: _call(each.annotation, given) if _is_group(each) else given[each.name]
            for each in _parameters(taker)
        }
    )


def _is_group(parameter: Parameter) -> bool:
    return is_dataclass(parameter.annotation)


def open_client(corpus: Path | None, server: str = "") -> Client:
    if corpus and server:
        raise InputError("Give --corpus or --server, not both.")
    if server:
        return connect(server if "://" in server else f"grpc://{server}")
    kin = connect(corpus, progress=show_progress())
    if not corpus and not os.environ.get("GENEKIN_CORPUS"):
        note(f"Using the bundled example. {_holdings(kin.corpus())} For another, add --corpus DIR.")
    return kin


def _holdings(corpus: CorpusInfo) -> str:
    studied = [species for species in corpus.species if species.studies]
    studies = sum(len(species.studies) for species in studied)
    return (
        corpus.description or f"It has {studies} studies of {', '.join(s.name for s in studied)}."
    )


def read_list(kin: Client, file: Path, species: str, role: str, **table: str) -> list[str]:
    """The genes of an option's file, read as `Client.read_gene_list` reads them for `role`."""
    try:
        return _read_file(kin, file, species=species, role=role, **table).genes
    except InputError as error:
        # The options that choose from a table apply to --genes alone.
        if error.advice and error.advice.option in TABLE_OPTIONS["genes"]:
            raise InputError(f"{error.cause} Keep only what you mean in the file.") from error
        raise


def _read_file(kin: Client, file: Path, **options: Any) -> GeneList:
    try:
        piped = str(file) == "-"
        table = sys.stdin.buffer.read(limits.REQUEST_BYTES + 1) if piped else file
        found = kin.read_gene_list(table, **options)
    except InputError as error:
        raise InputError(f"{file}: {error.cause}", error.advice) from error
    for line in found.notes:
        note(f"{file.name}: {line}")
    return found


def read_sets(file: Path) -> list[tuple[str, list[str]]]:
    from genekin.formats.gmt import read_gmt

    return read_gmt(file, note)


def parse_top(top: str) -> int | Literal["all"]:
    if top.lower() == "all":
        return "all"
    if not top.isdecimal() or len(top) > 18 or int(top) < 1:
        raise InputError(f"--top takes a number from 1 up, or all; not {top!r}.")
    return int(top)
