import csv
import io
import json
from xml.etree import ElementTree

import polars as pl
import pytest
from playwright.sync_api import expect

from tests.web.steps import (
    NUCLEOLUS,
    PROTEASOME,
    download,
    expect_hits,
    hit_names,
    open_gene,
    open_search,
    open_tab,
    press,
)


def test_a_node_of_the_tree_shows_its_own_list_and_curve(page, site, kin):
    open_search(page, site, PROTEASOME, "species=human")
    page.get_by_role("button", name="yeast: precision").click()
    expect_hits(page, kin.search(PROTEASOME, node="yeast"))
    curve = page.get_by_role("img", name="Precision against recall at yeast")
    curve.scroll_into_view_if_needed()
    expect(curve).to_contain_text("%")

    page.get_by_label("List yeast genes").click()
    expect_hits(page, kin.search(PROTEASOME, node="yeast", own_genes=True))


def test_a_long_list_is_paged_sorted_and_filtered_as_a_whole(page, site, kin):
    hits = kin.search(NUCLEOLUS, species="yeast", top=2000).hits
    open_search(page, site)
    page.get_by_label("How many hits").select_option("Top 2,000")
    expect(page.get_by_role("heading", name="2,000 hits")).to_be_visible()
    press(page, "Next")
    expect(hit_names(page).first).to_have_text(hits[50].symbol)

    in_worm = {hit.symbol: e.rank for hit in hits for e in hit.evidence if e.species == "worm"}
    press(page, "worm")
    expect(hit_names(page).first).to_have_text(min(in_worm, key=in_worm.get))
    press(page, "worm")
    expect(hit_names(page).first).to_have_text(max(in_worm, key=in_worm.get))

    page.get_by_label("Filter the hits").fill(hits[-1].gene_id.lower())
    expect(hit_names(page).first).to_have_text(hits[-1].symbol)


def test_paralogs_are_marked_and_can_be_hidden(page, site, kin):
    genes = [*NUCLEOLUS, "DBP2"]
    open_search(page, site, genes)
    marks = page.get_by_text("paralog", exact=True)
    expect(marks.first).to_be_visible()
    page.get_by_label("Hide paralogs").click()
    expect_hits(page, kin.search(genes, species="yeast", hide_paralogs=True))
    expect(marks).to_have_count(0)


def test_genes_are_added_and_removed(page, site, kin):
    open_search(page, site, [*NUCLEOLUS, "nop1"])
    press(page, "Remove NOP1 and search again")
    without = kin.search(NUCLEOLUS[1:], species="yeast")
    expect_hits(page, without)

    best = without.hits[0].symbol
    press(page, f"Add {best} and search again")
    expect(page.get_by_role("heading", name="Your 10 genes")).to_be_visible()
    page.get_by_label("Genes to add").fill("DBP2, HAS1")
    press(page, "Add and search")
    expect_hits(page, kin.search([*NUCLEOLUS[1:], best, "DBP2", "HAS1"], species="yeast"))


def test_a_mixed_query_is_offered_a_split(page, site):
    proteasome = ["PRE1", "PRE2", "PRE3", "PRE4", "PRE5", "PRE6", "PUP1", "PUP2", "RPT1", "RPT3"]
    open_search(page, site, NUCLEOLUS + proteasome)
    press(page, "Split into groups")
    group = page.locator(".card", has=page.get_by_role("heading", name="Group ")).filter(
        has=page.locator("header", has_text="NOP56")
    )
    group.get_by_role("button", name="Search this group").click()
    expect(page.get_by_role("heading", name="Group 1")).to_have_count(0)
    assert set(page.locator(".chip .gene").all_inner_texts()) <= set(NUCLEOLUS)


def test_one_gene_is_ranked_without_a_test(page, site):
    open_search(page, site, ["NOP1"])
    expect(page.locator(".verdict h2")).to_have_text("Not tested")
    expect(open_tab(page, "Why")).to_contain_text("NOP1")


def test_the_heatmap_draws_the_values_of_explain(page, site, kin):
    answer = kin.explain(NUCLEOLUS, species="yeast")
    open_search(page, site)
    panel = open_tab(page, "Why")
    expect(panel.locator(".chart")).to_contain_text(answer.units)

    yeast = answer.explanations[0]
    drawn = panel.locator(".chart").evaluate("chart => chart.data[0]")
    for row, values, labels in zip(yeast.heatmap, drawn["z"], drawn["text"], strict=True):
        shown = {
            label.split("<br>")[1]: round(value, 2)
            for label, value in zip(labels, values, strict=True)
            if value is not None
        }
        samples = [yeast.samples[column].sample for column in row.columns]
        assert shown == pytest.approx(dict(zip(samples, row.values, strict=True)), abs=0.01)

    page.get_by_label("Evidence from").select_option("human")
    expect(panel.get_by_role("region", name="Studies")).to_contain_text("hpa_tissues")


def test_each_annotation_fills_in(page, site, kin):
    report = kin.report(NUCLEOLUS, species="yeast")
    open_search(page, site)
    terms = open_tab(page, "GO terms")
    expect(terms.get_by_role("link").first).to_have_text(report.enrich.terms[0].name)

    literature = open_tab(page, "Literature")
    linked = next(gene for gene in report.cohesion.genes if gene.links)
    expect(literature.locator(".chart")).to_contain_text(linked.symbol)

    motifs = open_tab(page, "Motifs")
    first, _, third = report.motifs.motifs[:3]
    expect(motifs.get_by_role("img", name=f"Logo of {first.name}")).to_be_visible()
    motifs.get_by_label(f"Map {third.name}").check()
    motifs.locator(".chart").scroll_into_view_if_needed()
    expect(motifs.locator(".legend")).to_contain_text(third.name)


def test_an_analysis_without_data_says_what_is_missing(page, site):
    open_search(page, site, PROTEASOME, "species=human")
    page.get_by_role("tab", name="Motifs").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("promoters")


def test_a_gene_has_its_own_view(page, site, kin):
    gene = kin.search(NUCLEOLUS, species="yeast").hits[0].gene_id
    open_search(page, site)
    view = open_gene(page)
    expect(view.get_by_role("link", name="SGD")).to_have_attribute(
        "href", f"https://www.yeastgenome.org/locus/{gene}"
    )
    first_rows = {
        "Orthologs": kin.orthologs(gene, species="yeast").orthologs[0].ortholog_symbol,
        "Likely functions": kin.predict(gene, species="yeast").predictions[0].name,
        "Conserved partners": kin.partners(gene, species="yeast").partners[0].gene.symbol,
    }
    for table, text in first_rows.items():
        expect(view.get_by_role("region", name=table)).to_contain_text(text)


def test_the_hits_download_in_every_format(page, site, kin):
    ids = [hit.gene_id for hit in kin.search(NUCLEOLUS, species="yeast", node="human").hits]
    open_search(page, site, options="species=yeast&node=human")
    for name, delimiter in (("hits.tsv", "\t"), ("hits.csv", ",")):
        rows = csv.DictReader(io.StringIO(download(page, name).decode()), delimiter=delimiter)
        assert [row["gene_id"] for row in rows] == ids
    assert pl.read_excel(download(page, "hits.xlsx"))["gene_id"].to_list() == ids


def test_figures_networks_and_analyses_download(page, site):
    files = {
        "Hits": ["merge-tree.svg", "precision-recall.svg", "hits.cyjs"],
        "Why": ["heatmap-yeast.svg", "studies.tsv"],
        "GO terms": ["go-terms.tsv"],
        "Literature": ["literature-network.svg", "literature-network.cyjs", "literature.tsv"],
        "Motifs": ["binding-sites.svg", "motifs.tsv"],
    }
    open_search(page, site)
    for tab, names in files.items():
        open_tab(page, tab)
        for name in names:
            content = download(page, name)
            if name.endswith(".svg"):
                assert ElementTree.fromstring(content).find(".//{*}text") is not None
            elif name.endswith(".cyjs"):
                network = json.loads(content)["elements"]
                ends = {e["data"][end] for e in network["edges"] for end in ("source", "target")}
                assert set() < ends <= {node["data"]["id"] for node in network["nodes"]}
            else:
                assert content.count(b"\n") > 2


def test_a_copied_link_gives_the_same_result_in_a_new_tab(page, site, kin):
    open_search(page, site)
    page.get_by_role("button", name="worm: precision").click()
    expected = kin.search(NUCLEOLUS, species="yeast", node="worm")
    expect_hits(page, expected)
    expect(open_tab(page, "Methods")).to_contain_text(f"version {expected.corpus.version}")
    press(page, "Copy link")
    expect(page.get_by_text("Link copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    assert f"corpus={expected.corpus.version}" in link

    other = page.context.new_page()
    other.goto(link)
    expect(other.get_by_role("tabpanel", name="Methods")).to_contain_text("the worm node")
    open_tab(other, "Hits")
    expect_hits(other, expected)


def test_a_link_from_another_corpus_version_says_so(page, site):
    open_search(page, site, options="species=yeast&corpus=0123abcd")
    expect(page.get_by_text("made on corpus version 0123abcd")).to_be_visible()


def test_the_corpus_view_lists_every_study(page, site, kin):
    corpus = kin.corpus()
    page.goto(site)
    page.get_by_role("link", name="Corpus", exact=True).click()
    expect(page.get_by_role("region", name="Studies").locator("b")).to_have_text(
        [study.name for species in corpus.species for study in species.studies]
    )
    expect(page.locator("main")).to_contain_text(corpus.version)
