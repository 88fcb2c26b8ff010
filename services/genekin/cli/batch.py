from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from genekin.base.errors import InputError
from genekin.cli import options
from genekin.cli.output import Output, note
from genekin.client.results.ranking import BatchResult, SetEvaluation, SetRanking
from genekin.client.search_layout import describe_unused


@options.with_groups
def batch(
    common: options.Common,
    sets: Annotated[Path, typer.Option(metavar="FILE.gmt", help="Gene sets, one on each line.")],
    evidence: options.Evidence = "",
    method: options.Method = "",
    node: options.Node = "",
    top: Annotated[str, typer.Option(metavar="N|all", help="How many hits for each set.")] = "100",
    include_query: options.IncludeQuery = False,
    hide_paralogs: options.HideParalogs = False,
    coding_only: options.CodingOnly = False,
    details: Annotated[
        bool, typer.Option("--details", help="Also cross-validate each set and describe its hits.")
    ] = False,
) -> None:
    """Rank the genome for each set of a GMT file. The default format is tsv."""
    output = Output.of(common.format or ("" if common.out else "tsv"), common.out)
    gene_sets = options.read_sets(sets)
    with common.open() as kin:
        rankings = kin.batch(
            gene_sets,
            species=common.species,
            evidence=evidence,
            method=method,
            node=node,
            top=options.parse_top(top),
            include_query=include_query,
            hide_paralogs=hide_paralogs,
            coding_only=coding_only,
            details=details,
        )
        parts = rankings.parts()
        first = next(parts)
        results = _reported(result for part in chain([first], parts) for result in part.results)
        if output.format == "json":
            _write_json(output, first, results)
        else:
            output.write_table(rankings.table(results))


def note_set(result: SetRanking | SetEvaluation) -> None:
    """Say why a set was skipped, or what was left out of it."""
    for line in [result.skipped] if result.skipped else describe_unused(result.message.unused):
        note(f"{result.set}: {line}")


def _reported(results: Iterable[SetRanking]) -> Iterator[SetRanking]:
    """Pass results through, saying what was left out of them."""
    ranked = 0
    for result in results:
        note_set(result)
        ranked += not result.skipped
        yield result
    if not ranked:
        raise InputError("None of the sets could be ranked; the lines above say why.")


def _write_json(output: Output, first: BatchResult, results: Iterable[SetRanking]) -> None:
    """One BatchResponse, written a set at a time so that memory does not grow with the batch."""
    from genekin.formats.json_printer import to_json

    fields = {field.name: value for field, value in first.message.ListFields()}
    heading = type(first.message)(**fields | {"results": ()})
    before, _, after = to_json(heading).rpartition(b"[]")
    with output.stream() as stream:
        stream.write(before + b"[")
        for index, result in enumerate(results):
            stream.write(b",\n" * bool(index) + to_json(result.message))
        stream.write(b"]" + after + b"\n")
