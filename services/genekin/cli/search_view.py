"""A search on the terminal: the verdict, then the hits, then the tree."""

from collections.abc import Iterator, Sequence

from rich.console import Console

from genekin.cli.output import describe_query, print_table
from genekin.formats.results import Cell
from genekin.v1.ranking_pb2 import Hit, Node, SearchResponse


def show_search(console: Console, response: SearchResponse) -> None:
    console.print(response.verdict, style="bold")
    for line in [*describe_query(response.query), *response.notes]:
        console.print(line)
    symbols = {gene.gene_id: gene.symbol for gene in response.query.used}
    for number, group in enumerate(response.groups, 1):
        tested = group.confidence.HasField("p_value")
        p_value = f" (p = {group.confidence.p_value:.2g})" if tested else ""
        console.print(f"\nGroup {number}{p_value}: {' '.join(symbols[g] for g in group.genes)}")
        _show_hits(console, group.hits, symbols)
    if response.outliers:
        console.print(f"\nIn no group: {' '.join(symbols[gene] for gene in response.outliers)}")
    if not any(group.hits for group in response.groups):
        console.print()
        _show_hits(console, response.hits, symbols)
    console.print()
    columns = ["node", "query genes", "ranked genes", "precision at 50% recall", "chance", ""]
    print_table(console, columns, _tree_rows(response.nodes))
    console.print(
        f"\n{response.method} search in {response.species}, node {response.node}; "
        f"corpus {response.corpus.name} {response.corpus.version}",
        style="dim",
    )


def _show_hits(console: Console, hits: Sequence[Hit], symbols: dict[str, str]) -> None:
    def row(hit: Hit) -> list[Cell]:
        marks = [hit.side, "query gene" * hit.in_query, "by orthology" * (not hit.studies_measured)]
        if hit.paralog_of:
            marks.append(f"paralog of {symbols.get(hit.paralog_of[0], hit.paralog_of[0])}")
        best = sorted(hit.evidence, key=lambda evidence: evidence.rank)[:3]
        return [
            hit.rank,
            hit.symbol,
            hit.score,
            f"{hit.supporters}/{len(symbols)}",
            ", ".join(f"{evidence.species} {evidence.rank}" for evidence in best),
            "".join(f"[{mark}] " for mark in marks if mark) + hit.description,
        ]

    columns = ["rank", "gene", "score", "support", "best ranks by species", "description"]
    print_table(console, columns, map(row, hits))


def _tree_rows(nodes: Sequence[Node], parent: str = "", indent: str = "") -> Iterator[list[Cell]]:
    children = [node for node in nodes if node.parent == parent]
    for node in children:
        branch, below = ("└ ", "  ") if node is children[-1] else ("├ ", "│ ")
        if not parent:
            branch = below = ""
        tested = node.HasField("precision_at_half_recall")
        yield [
            indent + branch + node.name,
            node.query_genes,
            node.ranked_genes,
            f"{node.precision_at_half_recall:6.1%}" if tested else "",
            f"{node.chance_precision:6.2%}" if tested else "",
            node.skipped,
        ]
        yield from _tree_rows(nodes, node.name, indent + below)
