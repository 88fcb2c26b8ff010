from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Annotated

import typer

from genekin.base.errors import InputError
from genekin.cli import options
from genekin.cli.output import Output, describe_unused, note

if TYPE_CHECKING:
    from genekin.v1.ranking_pb2 import BatchResponse, SetRanking


def batch(
    sets: options.Sets,
    method: options.Method = "",
    node: options.Node = "",
    top: options.Top = "100",
    include_query: options.IncludeQuery = False,
    hide_paralogs: options.HideParalogs = False,
    coding_only: options.CodingOnly = False,
    details: Annotated[
        bool, typer.Option("--details", help="Also cross-validate each set and describe its hits.")
    ] = False,
    species: options.Species = "",
    corpus: options.Corpus = None,
    server: options.Server = "",
    format: Annotated[
        str, typer.Option("--format", metavar="tsv|csv|json|table", help="Default: tsv.")
    ] = "",
    out: options.Out = None,
) -> None:
    """Rank the genome for each set of a GMT file."""
    from genekin.formats.gmt import read_gmt
    from genekin.formats.results import batch_table

    output = Output.of(format or ("" if out else "tsv"), out)
    gene_sets = read_gmt(sets)
    with options.open_client(corpus, server) as kin:
        parts = kin.batch_parts(
            gene_sets,
            species=species,
            method=method,
            node=node,
            top=options.parse_top(top),
            include_query=include_query,
            hide_paralogs=hide_paralogs,
            coding_only=coding_only,
            details=details,
        )
        first = next(parts)
        results = _reported(result for part in chain([first], parts) for result in part.results)
        if output.format == "json":
            _write_json(output, first, results)
        else:
            output.write_table(batch_table(results, details=details))


def _reported(results: Iterable[SetRanking]) -> Iterator[SetRanking]:
    """Pass results through, saying what was left out of them."""
    ranked = 0
    for result in results:
        for line in [result.skipped] if result.skipped else describe_unused(result.unused):
            note(f"{result.set}: {line}")
        ranked += not result.skipped
        yield result
    if not ranked:
        raise InputError("None of the sets could be ranked; the lines above say why.")


def _write_json(output: Output, first: BatchResponse, results: Iterable[SetRanking]) -> None:
    """One BatchResponse, written a set at a time so that memory does not grow with the batch."""
    from genekin.formats.proto_json import to_json

    heading = type(first)(
        corpus=first.corpus, method=first.method, species=first.species, node=first.node
    )
    before, _, after = to_json(heading).rpartition(b"[]")
    with output.stream() as stream:
        stream.write(before + b"[")
        for index, result in enumerate(results):
            stream.write(b",\n" * bool(index) + to_json(result))
        stream.write(b"]" + after + b"\n")
