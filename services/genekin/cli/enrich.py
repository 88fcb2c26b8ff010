from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from genekin.base.wording import examples
from genekin.cli import options
from genekin.cli.output import note, note_query, print_table

if TYPE_CHECKING:
    from rich.console import Console

    from genekin.client.results.annotation import EnrichResult


@options.with_groups
def enrich(
    query: options.Query,
    common: options.Common,
    background: options.Background = None,
    sets: Annotated[
        Path | None, typer.Option(metavar="FILE.gmt", help="Test these sets in place of GO.")
    ] = None,
    hits: options.Hits = None,
    namespace: options.Namespace = "",
    top: Annotated[
        str, typer.Option(metavar="N|all", help="Default: the significant terms, and at least 20.")
    ] = "",
) -> None:
    """Find the GO terms that the genes share more often than chance would give.

    --out also writes a figure (.png, .svg, .pdf).
    """
    from genekin.client.results.annotation import EnrichResult

    output, species = common.output(*EnrichResult.formats), common.species
    with common.open() as kin:
        genes = query.read(kin, species)
        result = kin.enrich(
            () if hits else genes,
            species=species,
            hits_of=kin.prepare("search", genes, species=species, top=hits).request
            if hits
            else None,
            background=options.read_list(kin, background, species, "background"),
            sets=options.read_sets(sets),
            namespace=namespace,
            top=options.parse_top(top) if top else None,
        )
    note_query(result.query, result.notes)
    note(f"Background: {result.background}. Terms tested: {result.terms_tested:,}.")
    if left_out := result.left_out:
        note(f"Not in the background, so not counted ({len(left_out):,}): {examples(left_out)}")
    output.write(result, show=lambda console: _show(console, result))


def _show(console: Console, result: EnrichResult) -> None:
    """Leading terms only; the other formats list what is folded under them."""
    folded = Counter(term.folded_under for term in result.terms)
    rows = (
        [
            term.id,
            term.name,
            term.p_value,
            term.q_value,
            f"{term.list_count}/{term.list_size}",
            term.term_count,
            folded[term.id] or None,
            " ".join(term.genes),
        ]
        for term in result.terms
        if not term.folded_under
    )
    print_table(console, ["id", "name", "p", "q", "in list", "in all", "folded", "genes"], rows)
