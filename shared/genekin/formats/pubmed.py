"""Literature: gene2pubmed, abstracts as PubMed XML or a table, and a table of gene descriptions."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element, ParseError, iterparse

import polars as pl

from genekin.base.errors import InputError
from genekin.formats.layout import is_number
from genekin.formats.numbers import as_taxa
from genekin.formats.table import open_table, read_table
from genekin.formats.text import open_bytes, read_start

_CITATIONS = {"MedlineCitation", "BookDocument"}
_RECORDS = {"PubmedArticle", "PubmedBookArticle"}


class Abstract(NamedTuple):
    pmid: int
    title: str
    text: str


def read_gene2pubmed(path: Path) -> pl.DataFrame:
    """Each link once, as `tax_id` and `gene_id` in text and `pmid` as a number."""
    table = open_table(path)
    if [is_number(cell) for cell in table.header if cell] == [True] * 3:
        links = table.by_position({"tax_id": 0, "gene_id": 1, "pmid": 2})
    else:
        pmid = "pmid" if table.find("pmid") is not None else "PubMed_ID"
        links = table.select(["gene_id", pmid], ["tax_id"]).rename({pmid: "pmid"})
    links = links.with_columns(as_taxa(pl.col("tax_id")))
    return _with_pmids(links, path).unique(maintain_order=True)


def read_abstracts(path: Path, wanted: Collection[int]) -> Iterator[Abstract]:
    """The wanted papers; XML is streamed, since PubMed's own files are large."""
    if read_start(path, 64).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        return _read_xml(path, wanted)
    papers = _with_pmids(read_table(path, ["pmid", "abstract"], ["title"]), path)
    rows = papers.select("pmid", "title", "abstract").iter_rows()
    return (Abstract(*row) for row in rows if row[0] in wanted)


def read_descriptions(path: Path) -> pl.DataFrame:
    """`gene_id` and `text`. Without a column named for them, the first holds the genes."""
    table = open_table(path)
    text = table.find("description", "text", "summary")
    gene = table.find("gene_id", "gene", "orf", "locus_tag") or 0
    if text is None or text == gene:
        raise InputError(
            f"{path.name} needs columns named `gene_id` and `description`. "
            f"Its header has: {', '.join(table.header[:12]):.300}."
        )
    return table.by_position({"gene_id": gene, "text": text}, skip=1).filter(pl.col("text") != "")


def _with_pmids(rows: pl.DataFrame, path: Path) -> pl.DataFrame:
    pmids = rows["pmid"].cast(pl.Int64, strict=False)
    if pmids.has_nulls():
        pmids = rows["pmid"].str.extract(r"(?i)^(?:PMID: ?)?([0-9]{1,18})(?:\.0+)?$").cast(pl.Int64)
    if pmids.has_nulls():
        found = rows["pmid"].filter(pmids.is_null())[0]
        raise InputError(f"{path.name} has {found[:80]!r} where a PubMed id should be. Correct it.")
    return rows.with_columns(pmids)


def parse_abstracts(xml: IO[bytes]) -> Iterator[Abstract]:
    """Raises a ParseError unless the XML is whole."""
    for _, element in iterparse(xml):
        if element.tag in _CITATIONS and (pmid := _text(element, "PMID")).isdecimal():
            title = _text(element, ".//ArticleTitle") or _text(element, ".//BookTitle")
            yield Abstract(int(pmid), title, _text(element, ".//Abstract/AbstractText"))
        if element.tag in _CITATIONS or element.tag in _RECORDS:
            element.clear()


def _read_xml(path: Path, wanted: Collection[int]) -> Iterator[Abstract]:
    paper = None
    try:
        with open_bytes(path) as stream:
            for paper in parse_abstracts(stream):
                if paper.pmid in wanted:
                    yield paper
    except ParseError as error:
        raise InputError(f"{path.name} is not whole XML ({error}). Download it again.") from None
    if paper is None:
        raise InputError(f"{path.name} is XML, but holds no PubMed record. Download it again.")


def _text(element: Element, path: str) -> str:
    """The text of every match, with markup such as <i> removed."""
    return " ".join("".join(found.itertext()).strip() for found in element.iterfind(path))
