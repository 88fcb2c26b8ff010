from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from genekin.base.wording import examples
from genekin.cli import options
from genekin.cli.output import note
from genekin.client import Client
from genekin.client.layout import Block
from genekin.client.results.annotation import EnrichResult
from genekin.formats.table_files import Table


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
    output = common.output(*EnrichResult.formats)
    result = common.ask(
        Client.enrich,
        genes=query,
        hits_of=hits,
        background=background,
        sets=sets,
        namespace=namespace,
        top=top,
    )
    note(f"Background: {result.background}. Terms tested: {result.terms_tested:,}.")
    if left_out := result.left_out:
        note(f"Not in the background, so not counted ({len(left_out):,}): {examples(left_out)}")
    output.write(result, blocks=_blocks(result))


def _blocks(result: EnrichResult) -> Iterator[Block]:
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
    yield Table(["id", "name", "p", "q", "in list", "in all", "folded", "genes"], rows)
