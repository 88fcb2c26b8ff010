"""The offline report: a search's page, with every answer and download saved inside it."""

import base64
import io
from collections.abc import Iterator
from typing import Any

import orjson

from genekin.formats.cytoscape import write_cytoscape
from genekin.formats.json_printer import to_json
from genekin.formats.results import table_of
from genekin.formats.table_files import MEDIA_TYPES, write_table
from genekin.gateway.packing import packed_page
from genekin.v1.ranking_pb2 import SearchRequest
from genekin.v1.report_pb2 import NodeReport, ReportResponse

# By part of a report: its tables. Workbooks are slow to write, so long tables are only TSV, as are
# those of the other nodes.
_TABLES = {
    "search": ("hits", "groups", "known_hits"),
    "explain": ("studies", "heatmap"),
    "enrich": ("terms",),
    "query_enrich": ("terms",),
    "cohesion": ("genes",),
    "motifs": ("motifs", "sites"),
}
_LONG_TABLES = ("heatmap", "sites")
_NETWORKS = ("search", "cohesion")


def offline_report(coordinator: Any, request: SearchRequest) -> bytes:
    """The page for one search, as one HTML file. `coordinator` is a servicer or a stub."""
    return report_page(coordinator.FullReport(request))


def report_page(report: ReportResponse) -> bytes:
    """`report` is an answer of FullReport; static/report.js reads what is saved here."""
    files = {other.search.node: dict(_files(other, asked=False)) for other in report.other_nodes}
    files[report.search.node] = dict(_files(report, asked=True))
    return packed_page({"report": orjson.Fragment(to_json(report)), "files": files})


def _files(report: ReportResponse | NodeReport, *, asked: bool) -> Iterator[tuple[str, str]]:
    """Each download as `part.table.format` and its text; that of a workbook is base64."""
    parts = {field.name: part for field, part in report.ListFields() if field.name in _TABLES}
    for name, part in parts.items():
        for table in _TABLES[name]:
            if name == "search" and table != "hits" and not getattr(part, table):
                continue
            for kind in MEDIA_TYPES if asked and table not in _LONG_TABLES else ["tsv"]:
                write_table(table_of(part, table), kind, content := io.BytesIO())
                saved = content.getvalue()
                text = base64.b64encode(saved) if kind == "xlsx" else saved
                yield f"{name}.{table}.{kind}", text.decode()
        if name in _NETWORKS:
            write_cytoscape(part, content := io.BytesIO())
            yield f"{name}..cyjs", content.getvalue().decode()
