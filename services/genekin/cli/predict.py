from collections.abc import Iterator
from typing import Annotated

import typer

from genekin.base.wording import examples
from genekin.cli import options
from genekin.cli.output import note
from genekin.client import Client
from genekin.client.layout import Block
from genekin.client.results.annotation import PredictResult
from genekin.formats.table_files import Table

Method = Annotated[
    str, typer.Option(metavar="network|association|sequence", help="Default: network.")
]


@options.with_groups
def predict(
    query: options.Query,
    common: options.Common,
    unannotated: Annotated[
        bool, typer.Option("--unannotated", help="Predict for every gene that has no annotation.")
    ] = False,
    method: Method = "",
    namespace: options.Namespace = "",
    new_only: Annotated[
        bool, typer.Option("--new-only", help="Leave out the terms that a gene already has.")
    ] = False,
    top: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Terms for each gene. Default: 10, or 3 with --unannotated."
        ),
    ] = None,
) -> None:
    """Predict GO terms for each gene, from the annotations of genes like it."""
    output = common.output()
    result = common.ask(
        Client.predict,
        genes=query if query or not unannotated else (),
        method=method,
        namespace=namespace,
        top=top,
        unannotated=unannotated,
        new_only=new_only,
    )
    if without := result.without_predictions:
        note(f"No term by {result.method} ({len(without):,}): {examples(without)}")
    output.write(result, blocks=_blocks(result))


@options.with_groups
def evaluate_prediction(
    common: options.Common,
    method: Method = "",
    namespace: options.Namespace = "",
    weights_from: Annotated[
        str, typer.Option(metavar="SPECIES", help="For sequence: use that species' weights.")
    ] = "",
) -> None:
    """Measure a prediction method on genes whose annotations are withheld."""
    output = common.output()
    with common.open() as kin:
        result = kin.evaluate_prediction(
            species=common.species, method=method, namespace=namespace, weights_from=weights_from
        )
    weights = f", with weights from {result.weights_from}" * bool(result.weights_from)
    note(
        f"{result.method}{weights}: {result.terms:,} {result.namespace} terms and "
        f"{result.genes:,} {result.species} genes, a fifth withheld in each of three splits."
    )
    output.write(result)


def _blocks(result: PredictResult) -> Iterator[Block]:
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
        for found in result.predictions
    )
    yield Table(["gene", "id", "name", "precision", "", "voters", "nearest"], rows)
