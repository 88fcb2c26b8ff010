from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from genekin.base.errors import InputError, choose
from genekin.cli import options
from genekin.cli.output import Output, describe_unused, note, show_progress

if TYPE_CHECKING:
    from genekin.v1.ranking_pb2 import EvaluateResponse

ANALYSES = ("sets", "nodes", "gains", "robustness")
PLOT_FORMATS = ("svg", "png", "pdf")


def evaluate(
    sets: options.Sets,
    analysis: Annotated[
        str,
        typer.Option(
            metavar="|".join(ANALYSES),
            help="Each set at each node; each node's mean; which sets need several species; "
            "or the means as samples are dropped and orthologs shuffled.",
        ),
    ] = "sets",
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw it, as .svg, .png or .pdf.")
    ] = None,
    reach: Annotated[
        str, typer.Option(metavar="NODE", help="Keep only the sets that can be tested there.")
    ] = "",
    method: options.Method = "",
    species: options.Species = "",
    corpus: options.Corpus = None,
    server: options.Server = "",
    format: options.Format = "",
    out: options.Out = None,
) -> None:
    """Cross-validate each set of a GMT file at every node of the merge tree."""
    from genekin.client import evaluation
    from genekin.formats.gmt import read_gmt

    output, picture = Output.of(format, out), _picture(plot) if plot else None
    analysis = choose("analysis", analysis, ANALYSES)
    if analysis == "robustness" and method.lower() not in ("", "msgr"):
        raise InputError("Only msgr can run on damaged data. Drop --method.")
    gene_sets = read_gmt(sets)
    rows: Sequence[Any]
    with options.open_client(corpus, server) as kin:
        method = "msgr" if analysis == "robustness" else method
        response = kin.evaluate(gene_sets, species=species, method=method)
        _report(response)
        if reach:
            response = evaluation.reaching(response, reach)
            note(f"Sets that can be tested at {reach}: {len(response.results):,}.")
        if analysis == "robustness":
            rows = evaluation.robustness(kin, gene_sets, response, progress=show_progress())
        elif analysis == "gains":
            rows = evaluation.species_gains(response)
        else:
            rows = evaluation.precision_by_node(response)
    if not rows:
        raise InputError("No set can be tested both in one species and in a merge of several.")
    if analysis == "sets":
        output.write(response)
    else:
        _write_rows(output, response, analysis, rows)
    if picture:
        from genekin.client.evaluation_plots import plot_analysis

        with picture.stream() as stream:
            plot_analysis(rows).savefig(stream, format=picture.format, dpi=150)


def _picture(path: Path) -> Output:
    kind = choose("plot extension", path.suffix.lstrip("."), PLOT_FORMATS)
    return Output.of(kind, path, also=PLOT_FORMATS)


def _report(response: EvaluateResponse) -> None:
    for result in response.results:
        for line in [result.skipped] if result.skipped else describe_unused(result.unused):
            note(f"{result.set}: {line}")
    tested = sum(not result.skipped for result in response.results)
    if not tested:
        raise InputError("None of the sets could be cross-validated; the lines above say why.")
    note(
        f"Cross-validated {tested:,} of {len(response.results):,} sets with {response.method} "
        f"in {response.species}, on corpus version {response.corpus.version}."
    )


def _write_rows(output: Output, response: EvaluateResponse, name: str, rows: Sequence[Any]) -> None:
    import orjson

    from genekin.formats.results import Table

    if output.format != "json":
        output.write_table(Table(rows[0]._fields, rows))
        return
    stamped = {
        "corpus": {"name": response.corpus.name, "version": response.corpus.version},
        "method": response.method,
        "species": response.species,
        name: [row._asdict() for row in rows],
    }
    with output.stream() as stream:
        stream.write(orjson.dumps(stamped) + b"\n")
