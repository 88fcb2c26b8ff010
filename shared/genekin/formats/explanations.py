"""The result of `explain` as tables, with every species in one."""

from genekin.base.errors import choose
from genekin.formats.results import Cell, Table, tabulate
from genekin.v1.explain_pb2 import ExplainResponse, Explanation, SampleScore, StudyScore

TABLES = ("studies", "samples", "heatmap")


def explanation_table(response: ExplainResponse, name: str = "") -> Table:
    name = choose("table", name or TABLES[0], TABLES)
    if name == "heatmap":
        columns = "role gene_id symbol measured_id measured_symbol study sample value transform"
        cells = (cell for part in response.explanations for cell in _cells(part))
        return Table(["species", *columns.split()], cells)
    kind = (StudyScore if name == "studies" else SampleScore).DESCRIPTOR
    rows = (
        [part.species, *row]
        for part in response.explanations
        for row in tabulate(getattr(part, name), kind).rows
    )
    return Table(["species", *tabulate([], kind).columns], rows)


def _cells(part: Explanation) -> list[list[Cell]]:
    """A row for each measured cell, which says how its value was made."""
    cells: list[list[Cell]] = []
    for row in part.heatmap:
        gene = (row.role, row.gene_id, row.symbol, row.measured_id, row.measured_symbol)
        for column, value in zip(row.columns, row.values, strict=True):
            sample = part.samples[column]
            cells.append(
                [part.species, *gene, sample.study, sample.sample, value, sample.transform]
            )
    return cells
