from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from genekin.base.wording import examples
from genekin.cli import options
from genekin.cli.enrich import Namespace
from genekin.cli.output import Output, note, note_query, print_table

if TYPE_CHECKING:
    from rich.console import Console

    from genekin.v1.annotation_pb2 import PredictResponse

Method = Annotated[
    str, typer.Option(metavar="network|association|sequence", help="Default: network.")
]


def predict(
    genes: options.Genes = None,
    genes_file: options.GenesFile = None,
    column: options.Column = "",
    unannotated: Annotated[
        bool, typer.Option("--unannotated", help="Predict for every gene that has no annotation.")
    ] = False,
    method: Method = "",
    namespace: Namespace = "",
    new_only: Annotated[
        bool, typer.Option("--new-only", help="Leave out the terms that a gene already has.")
    ] = False,
    top: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Terms for each gene. Default: 10, or 3 with --unannotated."
        ),
    ] = None,
    species: options.Species = "",
    corpus: options.Corpus = None,
    server: options.Server = "",
    format: options.Format = "",
    out: options.Out = None,
) -> None:
    """Predict GO terms for each gene, from the annotations of genes like it."""
    output = Output.of(format, out)
    with options.open_client(corpus, server) as kin:
        listed = genes or genes_file or not unannotated
        response = kin.predict(
            options.read_genes(kin, genes, genes_file, species, column) if listed else (),
            species=species,
            method=method,
            namespace=namespace,
            top=top,
            unannotated=unannotated,
            new_only=new_only,
        )
    note_query(response.query)
    if without := response.without_predictions:
        note(f"No term by {response.method} ({len(without):,}): {examples(without)}")
    for line in response.notes:
        note(line)
    output.write(response, show=lambda console: _show(console, response))


def evaluate_prediction(
    method: Method = "",
    namespace: Namespace = "",
    weights_from: Annotated[
        str, typer.Option(metavar="SPECIES", help="For sequence: use that species' weights.")
    ] = "",
    species: options.Species = "",
    corpus: options.Corpus = None,
    server: options.Server = "",
    format: options.Format = "",
    out: options.Out = None,
) -> None:
    """Measure a prediction method on genes whose annotations are withheld."""
    output = Output.of(format, out)
    with options.open_client(corpus, server) as kin:
        response = kin.evaluate_prediction(
            species=species, method=method, namespace=namespace, weights_from=weights_from
        )
    weights = f", with weights from {response.weights_from}" * bool(response.weights_from)
    note(
        f"{response.method}{weights}: {response.terms:,} {response.namespace} terms and "
        f"{response.genes:,} {response.species} genes, a fifth withheld in each of three splits."
    )
    output.write(response)


def _show(console: Console, response: PredictResponse) -> None:
    rows = (
        [
            found.symbol,
            found.id,
            found.name,
            f"{found.precision:.0%}".rjust(9),
            "known" if found.known else "",
            found.voters,
            " ".join(voter.symbol for voter in found.neighbours),
        ]
        for found in response.predictions
    )
    print_table(console, ["gene", "id", "name", "precision", "", "voters", "nearest"], rows)
