import gzip

import pytest

from genekin.base.errors import InputError
from genekin.formats.pubmed import read_abstracts, read_descriptions, read_gene2pubmed

XML = """<?xml version="1.0"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID Version="1">7</PMID><Article>
  <ArticleTitle>The <i>lac</i> operon</ArticleTitle>
  <Abstract><AbstractText Label="AIM">Ca<sup>2+</sup> &amp; more.</AbstractText>
  <AbstractText>It works.</AbstractText></Abstract></Article>
  <CommentsCorrectionsList><CommentsCorrections><PMID>9</PMID></CommentsCorrections>
  </CommentsCorrectionsList></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation><PMID>8</PMID><Article><ArticleTitle>Unwanted</ArticleTitle>
  </Article></MedlineCitation></PubmedArticle>
</PubmedArticleSet>
"""
TABLE = "PMID,Title,Abstract\nPMID:7,The lac operon,Ca2+ & more. It works.\n8.0,Unwanted,\n"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "file.gz").write_bytes(gzip.compress(text.encode()))
        return tmp_path / "file.gz"

    return save


@pytest.mark.parametrize("text", [XML, TABLE], ids=["xml", "table"])
def test_the_wanted_abstracts_come_as_plain_text(saved, text):
    papers = list(read_abstracts(saved(text), {7, 9}))
    assert papers == [(7, "The lac operon", "Ca2+ & more. It works.")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (XML[:400], "not whole XML"),
        ("<html><body>Busy</body></html>", "no PubMed record"),
        ("pmid\tabstract\n\uff17\tText\n", "where a PubMed id"),
        ("pmid\tabstract\nPMC12\tText\n", "'PMC12' where a PubMed id"),
    ],
)
def test_broken_abstracts_name_the_cause(saved, text, message):
    with pytest.raises(InputError, match=message):
        list(read_abstracts(saved(text), {7}))


@pytest.mark.parametrize("end", ["\n", "\t\n"])
@pytest.mark.parametrize("header", ["#tax_id\tGeneID\tPubMed_ID\n", "tax_id\tgene_id\tpmid\n", ""])
def test_each_link_comes_once(saved, header, end):
    links = read_gene2pubmed(
        saved((header + "9606\t1\t70\n9606.0\t2\t70.0\n9606\t1\t70\n").replace("\n", end))
    )
    assert links["tax_id", "gene_id", "pmid"].rows() == [("9606", "1", 70), ("9606", "2", 70)]


@pytest.mark.parametrize(
    "text",
    [
        "orf\tsymbol\tdescription\nY1\tA\tA kinase; nuclear\nY2\tB\t\n",
        'Description,Gene ID\n"A kinase; nuclear",Y1\n',
    ],
)
def test_descriptions_find_their_columns(saved, text):
    assert read_descriptions(saved(text)).rows() == [("Y1", "A kinase; nuclear")]
