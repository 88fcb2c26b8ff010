from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from genekin.base.errors import Advice, InputError
from genekin.cli import options
from genekin.cli.output import Output, note, note_query
from genekin.client import Client, SearchResult
from genekin.client.search_layout import SPARE_COLUMNS, known_lead, next_steps, search_blocks

_ON_SCREEN, _FOR_EACH_GROUP, _IN_A_FILE = 25, 5, 100


@dataclass(frozen=True)
class SearchOptions:
    query: options.Query
    evidence: options.Evidence = ""
    method: options.Method = ""
    node: options.Node = ""
    top: Annotated[
        str, typer.Option(metavar="N|all", help="Default: 100; on screen 25, or 5 for each group.")
    ] = ""
    added: Annotated[
        list[str] | None,
        typer.Option(
            metavar="GENE", help="A gene taken from the hits: it votes, untested; repeatable."
        ),
    ] = None
    include_query: options.IncludeQuery = False
    hide_paralogs: options.HideParalogs = False
    coding_only: options.CodingOnly = False
    gene_type: Annotated[
        list[str] | None, typer.Option(metavar="TYPE", help="List only this type; repeatable.")
    ] = None
    candidates: Annotated[
        Path | None, typer.Option(metavar="FILE", help="List only these genes.")
    ] = None
    region: Annotated[
        str, typer.Option(metavar="CHR:START-END", help="List only the genes of this locus.")
    ] = ""
    expressed_in: Annotated[
        str,
        typer.Option(
            metavar="WORDS", help="List only genes expressed in this tissue or cell type."
        ),
    ] = ""
    own_genes: Annotated[
        bool, typer.Option("--own-genes", help="At a species node, list that species' own genes.")
    ] = False
    down: options.Down = None
    signed: Annotated[
        str, typer.Option(metavar="COLUMN", help="The column of --genes that says up or down.")
    ] = ""
    anticorrelated: Annotated[
        bool, typer.Option("--anticorrelated", help="List the genes that move against the query.")
    ] = False
    split: Annotated[
        bool, typer.Option("--split", help="Divide a mixed query into groups, and search each.")
    ] = False
    background: options.Background = None
    refine: Annotated[
        bool, typer.Option("--refine", help="Drop genes that do not fit, add top hits, repeat.")
    ] = False
    ranking: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Other evidence: genes, best first.")
    ] = None
    rank_by: Annotated[
        str, typer.Option(metavar="COLUMN", help="The column that orders --ranking.")
    ] = ""
    study: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Use only this study; repeatable.")
    ] = None
    tag: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Use only studies with this tag.")
    ] = None
    allow_partial: Annotated[
        bool, typer.Option("--allow-partial", help="Go on if a species' workers are down.")
    ] = False

    def arguments(self, kin: Client, common: options.Common, top: int) -> dict[str, Any]:
        """The arguments of `Client.search`, which have the options' names."""
        given: dict[str, Any] = vars(self) | {"top": self.top or top}
        species = common.species
        genes = given.pop("query").read(kin, species, given.pop("signed"))
        if genes.signed_columns and not (self.split or self.signed):
            title = genes.signed_columns[0]
            flag = Advice("signed", title).as_flag()
            note(f"Genes go both ways in {title}. To keep their direction, add --split or {flag}.")
        if self.candidates and self.own_genes:
            given["candidates"] = options.read_list(kin, self.candidates, self.node, "candidates")
        order = {"rank_by": given.pop("rank_by")}
        if self.ranking:
            given["ranking"] = options.read_list(kin, self.ranking, species, "ranking", **order)
        elif self.rank_by:
            raise InputError("--rank-by orders a ranking. Add --ranking FILE.")
        return common.arguments(kin, genes=genes, **given)


@options.with_groups
def search(
    asked: SearchOptions,
    common: options.Common,
    table: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="Write another list: known_hits, modules, nodes, kinds or used."
        ),
    ] = "",
) -> None:
    """Rank the genome by how likely each gene is to belong with the given genes.

    --out also writes a report (.html), a figure (.png, .svg, .pdf) or a Cytoscape network (.cyjs).
    """
    output = common.output(*SearchResult.formats)
    on_screen = output.format == "table" and not table
    top = (_FOR_EACH_GROUP if asked.split else _ON_SCREEN) if on_screen else _IN_A_FILE
    with common.open() as kin:
        result = kin.search(**asked.arguments(kin, common, top))
        if on_screen:
            spare = [name for name in SPARE_COLUMNS if name != "most in" or not asked.expressed_in]
            output.show(search_blocks(result.message, Advice.as_flag), spare)
        else:
            write_search(result, output, table)


def write_search(result: SearchResult, output: Output, table: str = "") -> None:
    """A file has no room for the verdict and the notes, so they go to standard error."""
    for line in [result.verdict, *next_steps(result.message, Advice.as_flag)]:
        note(line)
    if not table and output.format in ("tsv", "csv", "xlsx"):
        for line in known_lead(result.message, Advice.as_flag):
            note(line)
    note_query(result)
    output.write(result, table)
    if output.path:
        note(f"Wrote {output.path}.")
