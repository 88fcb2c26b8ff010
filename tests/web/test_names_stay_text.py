"""A corpus whose names hold markup and formulas, through the page and the report."""

import gzip
import io
import re
import zipfile
from importlib.resources import files

import polars as pl
import pytest
from playwright.sync_api import expect

from genekin.builder.build import build_corpus
from tests.web.browser import serving
from tests.web.steps import NUCLEOLUS, download, open_report, open_search, open_tab

QUERY = "</script><i>q</i>"
HIT = "<b>x</b>"
FORMULA = "=1+1"
STUDY = "=2+2<b>study"
SAMPLE = "<a>sample</a>"
MOTIF = "<b>motif</b>"
TERM = "<i>term</i>&amp;"
GENES = [QUERY, *NUCLEOLUS[1:]]

MANIFEST = f"""
name = "<i>corpus"
ontology = "go.obo"

[species.yeast]
genes = "genes.tsv"
go = "go.tsv"
descriptions = "descriptions.tsv"
promoters = "promoters.fa"
motifs = "motifs.jaspar"
studies = [{{ path = "stress.tsv", name = "{STUDY}", title = "{HIT}", tags = ["{HIT}"] }}]
"""

# By file: where it is in the example, and what is renamed in it.
FILES = {
    "genes.tsv": ("genes/yeast.tsv", {"NOP1": QUERY, "RPF2": HIT, "RRP9": FORMULA}),
    "stress.tsv": ("expression/yeast/gasch2000_stress.tsv", {"cond20": SAMPLE}),
    "motifs.jaspar": ("motifs/fungi.jaspar", {"TOD6": MOTIF}),
    "go.obo": ("go/go.obo", {"ribosome biogenesis": TERM}),
    "go.tsv": ("go/yeast.tsv", {}),
    "descriptions.tsv": ("literature/yeast_descriptions.tsv", {}),
    "promoters.fa": ("promoters/yeast.fa", {}),
}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("markup")
    for name, (source, renamed) in FILES.items():
        packed = files("genekin.embedded").joinpath("example", f"{source}.gz").read_bytes()
        text = gzip.decompress(packed).decode()
        for old, new in renamed.items():
            text = re.sub(rf"\b{old}\b", new, text)
        (folder / name).write_text(text, "utf-8")
    (folder / "corpus.toml").write_text(MANIFEST)
    build_corpus(folder / "corpus.toml", folder / "built", print)
    return folder / "built"


def check_result(page):
    """Markup that had been read as such would be missing from the text."""
    expect(page.get_by_role("heading", level=1)).to_contain_text(QUERY)
    in_tables = {
        "Hits": [HIT, FORMULA],
        "Why": [STUDY],
        "GO terms": [TERM],
        "Motifs": [MOTIF],
        "Methods": [QUERY, "<i>corpus"],
    }
    in_charts = {"Why": [QUERY, HIT, SAMPLE, STUDY], "Literature": [HIT], "Motifs": [MOTIF, HIT]}
    for tab in in_charts | in_tables:
        panel = open_tab(page, tab)
        for name in in_tables.get(tab, []):
            expect(panel).to_contain_text(name)
        for name in in_charts.get(tab, []):
            expect(panel.locator(".chart")).to_contain_text(name)

    open_tab(page, "Hits")
    for name in ("hits.tsv", "hits.csv"):
        assert f"'{FORMULA}" in download(page, name).decode()
    workbook = download(page, "hits.xlsx")
    assert {HIT, FORMULA} <= set(pl.read_excel(workbook)["symbol"])
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(workbook)).read("xl/worksheets/sheet1.xml")


def expect_inline_script_refused(page, errors):
    with page.expect_console_message():
        page.evaluate("document.body.append(document.createElement('script')), 0")
        page.evaluate("document.body.lastChild.append('window.ran = true')")
    assert "Content Security Policy" in errors.pop()
    assert page.evaluate("window.ran") is None


def test_on_the_page(page, corpus):
    with serving(corpus) as site:
        open_search(page, site, GENES)
        check_result(page)

        page.get_by_role("link", name="Edit search").click()
        page.get_by_role("textbox", name="Your genes").fill("NOP56\n<u>unknown</u>")
        expect(page.locator(".problems")).to_contain_text("<u>unknown</u>")
        page.get_by_role("link", name="Corpus", exact=True).click()
        expect(page.get_by_role("region", name="Studies")).to_contain_text(STUDY)
        page.close()


def test_in_the_report(page, corpus, tmp_path, errors):
    open_report(page, tmp_path / "report.html", "report", *GENES, "--corpus", corpus)
    check_result(page)
    expect_inline_script_refused(page, errors)


def test_the_policy_refuses_inline_script(page, site, errors):
    policy = page.goto(site).headers["content-security-policy"]
    assert "unsafe" not in policy
    assert policy.startswith("default-src 'none'")
    expect_inline_script_refused(page, errors)
