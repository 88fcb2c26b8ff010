import csv
import io
import math
import random
import re
import zipfile

import numpy as np
import openpyxl
import polars as pl
import pytest
import xlsxwriter

from genekin.formats import xlsx
from genekin.formats.results import table_of
from genekin.formats.table_files import Table, write_matrix, write_page, write_table
from genekin.v1.ranking_pb2 import Hit, SearchResponse

FORMULAS = ["=1+1", "+1", "-2+3", "@SUM(A1)", "{=1+1}"]


def written(table, kind):
    stream = io.BytesIO()
    write_table(table, kind, stream)
    return stream.getvalue()


@pytest.mark.parametrize("kind", ["csv", "tsv"])
def test_text_cannot_start_a_formula(kind):
    lines = written(Table(["=a"], [[text] for text in [*FORMULAS[:4], -1.5]]), kind).decode()
    assert lines.split() == ["'=a", *(f"'{text}" for text in FORMULAS[:4]), "-1.5"]


@pytest.mark.parametrize(("kind", "separator"), [("csv", ","), ("tsv", "\t")])
def test_no_text_starts_a_row_or_a_formula_however_the_file_is_split(kind, separator):
    rng = random.Random(0)
    pieces = [*'x1 =+-@;,"|\r\n\t\v\f\0\x85\xa0\u2028', "\r\n"]
    for name in ["x\r=1+1", *("".join(rng.choices(pieces, k=5)) + "A1" for _ in range(2000))]:
        text = written(Table(["set", "n"], [[name, 1]]), kind).decode()
        assert len(text.splitlines()) == 2, name
        header, row = csv.reader(text.splitlines(), delimiter=separator)
        assert (header, row[1]) == (["set", "n"], "1")
        # Many countries' spreadsheets divide at semicolons.
        assert not any(re.match(r"\s*[=+@-].", cell) for cell in row[0].split(";")[:1]), name
        assert not re.search(r';[\s"]*[=+@-].', row[0]), name


def test_plain_text_and_mixed_columns_are_written_as_they_are():
    rows = [["5'-nucleotidase, cytosolic", "-", 0.123456789, None], ["é|ü", "+", None, True]]
    assert written(Table(list("abcd"), rows), "tsv").decode().splitlines()[1:] == [
        "5'-nucleotidase, cytosolic\t-\t0.123457\t",
        "é|ü\t+\t\tTrue",
    ]


@pytest.mark.parametrize("kind", ["csv", "tsv"])
def test_a_matrix_is_written_as_its_table_would_be(kind):
    columns, labels, values = ["gene", "=a", "b"], [["=a"], ['b,"\r']], [[1.5, -0.25], [0.5, 0.125]]
    write_matrix(Table(columns, labels), np.float32(values), kind, stream := io.BytesIO())
    rows = [label + row for label, row in zip(labels, values, strict=True)]
    assert stream.getvalue() == written(Table(columns, rows), kind)


def test_a_workbook_says_what_it_answers_in_a_last_sheet():
    found = SearchResponse(species="fly", query={"used": [{"symbol": "=dl"}]}, hits=[{"rank": 1}])
    sheets = pl.read_excel(written(table_of(found), "xlsx"), sheet_id=0, has_header=False)
    assert list(sheets) == ["Sheet1", "About"]
    assert sheets["About"].rows()[:2] == [("query", "=dl"), ("species", "fly")]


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


def test_every_field_of_a_hit_is_in_its_table():
    hit = {
        "known": True,
        "genome_rank": 432,
        "kinds": [
            {"kind": "protein", "rank": 3, "supports": True},
            {"kind": "papers", "rank": 900},
        ],
        "ties": [{"gene_id": "Q", "networks": ["BioGRID", "IntAct"], "pmids": ["17"]}],
    }
    table = table_of(SearchResponse(known_hits=[hit, {}]), "known_hits")
    known, bare = (dict(zip(table.columns, row, strict=True)) for row in table.rows)
    assert set(Hit.DESCRIPTOR.fields_by_name) - set(known) == {"evidence"}
    assert (known["genome_rank"], known["kinds"], known["rank_by_papers"]) == (432, "protein", 900)
    assert (known["ties"], known["networks"], known["pmids"]) == ("Q", "BioGRID|IntAct", "17")
    assert (known["known"], bare["known"], bare["precision"]) == (True, None, None)


def test_a_workbook_holds_what_xlsxwriter_would_write():
    texts = [" a ", "<b>&amp;", "é\U0001f9ec", "a\tb\nc\rd", "\0\x1f\uffff", "_x0041_", "{0}"]
    cells = [*texts, "x" * 40_000, "", None, True, 1, 1.0, False, 0, -2.5e-300, 2**40]
    with xlsxwriter.Workbook(plain := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(1, 0, [cell[:32_767] if type(cell) is str else cell for cell in cells])
    ours = written(Table([f"c{place}" for place in range(len(cells))], [cells]), "xlsx")
    rows = (pl.read_excel(each, has_header=False).row(-1) for each in (ours, plain.getvalue()))
    assert next(rows)[: len(texts)] == next(rows)[: len(texts)]
    header, row = openpyxl.load_workbook(io.BytesIO(ours)).active
    expected = openpyxl.load_workbook(plain).active[2]
    assert [(cell.value, cell.data_type) for cell in row[len(texts) :]] == [
        (cell.value, cell.data_type) for cell in expected[len(texts) :]
    ]
    assert all(cell.font.b for cell in header)


def test_a_long_table_goes_on_in_the_next_sheet(monkeypatch):
    monkeypatch.setattr(xlsx, "_SHEET_ROWS", 2)
    table = Table(["n"], [[1], [2], [math.nan], [math.inf], [5]], lambda: [("species", "fly")])
    book = openpyxl.load_workbook(io.BytesIO(written(table, "xlsx")))
    assert [[cell.value for cell in sheet["A"]] for sheet in book] == [
        ["n", 1, 2],
        ["n", "#NUM!", "#DIV/0!"],
        ["n", 5],
        ["species"],
    ]
    assert [sheet.freeze_panes for sheet in book] == ["A2", "A2", "A2", None]
