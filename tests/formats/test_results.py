import io
import zipfile

import polars as pl
import pytest

from genekin.formats.results import Table, table_of, write_page, write_table
from genekin.v1.ranking_pb2 import SearchResponse

FORMULAS = ["=1+1", "+1", "-2+3", "@SUM(A1)", "{=1+1}"]


def written(table, kind):
    stream = io.BytesIO()
    write_table(table, kind, stream)
    return stream.getvalue()


@pytest.mark.parametrize("kind", ["csv", "tsv"])
def test_text_cannot_start_a_formula(kind):
    lines = written(Table(["=a"], [[text] for text in [*FORMULAS[:4], -1.5]]), kind).decode()
    assert lines.split() == ["'=a", *(f"'{text}" for text in FORMULAS[:4]), "-1.5"]


def test_a_workbook_keeps_text_as_it_is():
    workbook = written(Table(["name", "n"], [[text, 1] for text in FORMULAS]), "xlsx")
    assert pl.read_excel(workbook)["name"].to_list() == FORMULAS
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(workbook)).read("xl/worksheets/sheet1.xml")


def test_a_page_keeps_markup_as_text():
    stream = io.BytesIO()
    write_page(Table(["<i>"], [["<b>x</b>"], [None]]), stream)
    assert b"<th>&lt;i&gt;\n<tr><td>&lt;b&gt;x&lt;/b&gt;\n<tr><td>\n" in stream.getvalue()


def test_hits_have_a_column_for_each_species():
    hits = [
        {"rank": 1, "gene_id": "A", "score": 2.5, "evidence": [{"species": "fly", "rank": 7}]},
        {"rank": 2, "gene_id": "B", "paralog_of": ["X", "Y"]},
    ]
    table = table_of(SearchResponse(hits=hits))
    first, second = (dict(zip(table.columns, row, strict=True)) for row in table.rows)
    assert table.columns[:4] == ["rank", "gene_id", "symbol", "score"]
    assert (first["rank_in_fly"], second["rank_in_fly"], second["paralog_of"]) == (7, None, "X|Y")
