from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from genekin.base.errors import InputError, choose
from genekin.cli import options
from genekin.cli.batch import note_set
from genekin.cli.output import Output, note, show_progress
from genekin.client import connect, evaluation
from genekin.client.comparison import Comparison
from genekin.client.results.evaluation import EvaluateResult
from genekin.client.results.record import PICTURE_FORMATS
from genekin.formats.table_files import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


ANALYSES = ("sets", "nodes", "gains", "robustness")


@options.with_groups
def evaluate(
    common: options.Common,
    sets: Annotated[
        Path | None,
        typer.Option(metavar="FILE.gmt", help="Gene sets. Default: 200 of the corpus' GO terms."),
    ] = None,
    against: Annotated[
        str,
        typer.Option(
            metavar="DIR|bundled|URL",
            help="Compare with this corpus, such as yours without a study.",
        ),
    ] = "",
    analysis: Annotated[
        str,
        typer.Option(
            metavar="|".join(ANALYSES),
            help="Each set at each node (the default with --sets); each node's mean; which sets "
            "need several species; or the means as samples are dropped and orthologs shuffled.",
        ),
    ] = "",
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw it, as .svg, .png or .pdf.")
    ] = None,
    reach: Annotated[
        str, typer.Option(metavar="NODE", help="Keep only the sets that can be tested there.")
    ] = "",
    evidence: options.Evidence = "",
    method: options.Method = "",
) -> None:
    """Cross-validate gene sets at every node of the merge tree, or compare two corpora."""
    output, picture = common.output(), _picture(plot) if plot else None
    if against and (analysis or reach):
        raise InputError("--against compares the combined lists. Drop --analysis and --reach.")
    analysis = choose("analysis", analysis or ("sets" if sets else "nodes"), ANALYSES)
    if analysis == "robustness":
        if method.lower() not in ("", "msgr"):
            raise InputError("Only msgr can run on damaged data. Drop --method.")
        method = "msgr"
    given = options.read_sets(sets) if sets else None
    asked: dict[str, Any] = {"species": common.species, "evidence": evidence, "method": method}
    rows: Sequence[Any]
    with common.open() as kin:
        if against:
            with connect(against, progress=show_progress()) as other:
                comparison = kin.compare(other, given, **asked)
            _write_comparison(output, comparison)
            if picture:
                _draw(picture, comparison.plot())
            return
        gene_sets = given or kin.gene_sets(species=common.species)
        result = kin.evaluate(gene_sets, **asked)
        _report(result, own_terms=not sets)
        if reach:
            result = evaluation.reaching(result, reach)
            note(f"Sets that can be tested at {reach}: {len(result.results):,}.")
        if analysis == "robustness":
            rows = evaluation.robustness(kin, gene_sets, result, progress=show_progress())
        elif analysis == "gains":
            rows = evaluation.species_gains(result)
        else:
            rows = evaluation.precision_by_node(result)
    if not rows:
        raise InputError("No set can be tested both in one species and in a merge of several.")
    if analysis == "sets":
        output.write(result)
    else:
        _write_rows(output, result, analysis, rows)
    if picture:
        from genekin.client.evaluation_plots import plot_analysis

        _draw(picture, plot_analysis(rows))


def _picture(path: Path) -> Output:
    kind = choose("plot extension", path.suffix.lstrip("."), PICTURE_FORMATS)
    return Output.of(kind, path, also=PICTURE_FORMATS)


def _draw(picture: Output, figure: Figure) -> None:
    with picture.stream() as stream:
        figure.savefig(stream, format=picture.format, dpi=150)


def _report(result: EvaluateResult, own_terms: bool) -> None:
    for each in result.results:
        note_set(each)
    tested = sum(not each.skipped for each in result.results)
    if not tested:
        raise InputError("None of the sets could be cross-validated; the lines above say why.")
    note(
        f"Cross-validated {tested:,} of {len(result.results):,} "
        f"{'GO terms' if own_terms else 'sets'} with {result.method} in {result.species}, "
        f"on evidence {result.evidence or 'data'} and corpus version {result.corpus.version}."
    )
    if result.evidence == "all":
        note("Known pathways are curated from the same papers, so `all` looks better than it is.")


def _write_comparison(output: Output, comparison: Comparison) -> None:
    if output.format == "table":
        output.show(comparison.blocks())
        return
    for line in [comparison.verdict, *comparison.notes]:
        note(line)
    if output.format == "json":
        _write_json(output, comparison.to_dict())
    else:
        output.write_table(comparison.table())


def _write_rows(output: Output, result: EvaluateResult, name: str, rows: Sequence[Any]) -> None:
    if output.format != "json":
        output.write_table(Table(rows[0]._fields, rows))
        return
    stamp = {field: getattr(result, field) for field in ("method", "species", "evidence")}
    data = [row._asdict() for row in rows]
    _write_json(output, {"corpus": result.corpus.to_dict(), **stamp, name: data})


def _write_json(output: Output, data: dict[str, Any]) -> None:
    import orjson

    with output.stream() as stream:
        stream.write(orjson.dumps(data) + b"\n")
