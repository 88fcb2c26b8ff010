"""The address holds the search and the way it is shown, so that no step loses the user's work."""

import random
import re
import string

from playwright.sync_api import expect

from tests.web.steps import (
    NUCLEOLUS,
    PROTEASOME,
    expect_hits,
    forgive_failed_requests,
    gene_box,
    hit_names,
    link_to,
    names,
    open_gene,
    open_search,
    open_tab,
    paste,
    press,
    query_names,
)


def copied_link(page):
    press(page, "Copy link")
    expect(page.get_by_text("Link copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def test_a_hit_is_added_by_its_id_and_is_never_tested(page, site, kin):
    best = kin.search(["NOP1"], species="yeast").hits[0]
    open_search(page, site, ["NOP1"])
    press(page, f"Add {best.symbol} and search again")
    expect(page.locator(".chip", has_text="added")).to_contain_text(best.symbol)

    other = page.context.new_page()
    other.goto(copied_link(page))
    assert f"added={best.gene_id}" in other.url
    expect(other.locator(".verdict")).to_have_attribute("data-signal", "untested")
    expect(open_tab(other, "Methods")).to_contain_text(f"{best.symbol} came from earlier hits")


def test_genes_typed_during_a_search_outlast_its_result(page, site):
    open_search(page, site, NUCLEOLUS)
    held = []
    page.route("**/v1/search", lambda route: held.append(route), times=1)
    with page.expect_request("**/v1/search"):
        press(page, "Remove NOP1 and search again")
    page.get_by_label("Genes to add").fill("PRE1, PRE2")
    held[0].continue_()
    expect(query_names(page)).to_have_text(NUCLEOLUS[1:])
    expect(page.get_by_label("Genes to add")).to_have_value("PRE1, PRE2")
    press(page, "Add and search")
    expect(query_names(page)).to_have_text([*NUCLEOLUS[1:], "PRE1", "PRE2"])
    expect(page.get_by_label("Genes to add")).to_be_empty()


def test_edits_made_during_a_search_all_count(page, site, kin):
    first, second = kin.search(NUCLEOLUS, species="yeast").hits[:2]
    open_search(page, site, [" ".join(NUCLEOLUS), "nop1"])
    page.route("**/v1/search", lambda route: None)
    press(page, f"Add {first.symbol} and search again")
    press(page, "Remove NOP1 and search again")
    press(page, f"Add {second.symbol} and search again")
    press(page, "Remove NOP56 and search again")
    page.unroute_all(behavior="ignoreErrors")
    page.get_by_label("Genes to add").fill("PRE1, PRE2")
    press(page, "Add and search")
    expect(query_names(page)).to_have_text(
        [*NUCLEOLUS[2:], "PRE1", "PRE2", *names([first, second])]
    )


def test_back_closes_a_gene_s_view_and_keeps_the_search(page, site):
    paste(page, site, " ".join(NUCLEOLUS))
    press(page, "Search")
    open_gene(page)
    page.go_back()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(hit_names(page).first).to_be_visible()

    open_gene(page)
    page.reload()
    expect(page.get_by_role("dialog")).to_contain_text("Rank 1 in this search")
    press(page, "Close")
    expect(page).not_to_have_url(re.compile("gene="))
    page.go_back()
    expect(gene_box(page)).to_have_value(" ".join(NUCLEOLUS))


def test_an_unsent_form_outlasts_another_view_and_a_reload(page, site):
    text = "NOP1, NOP56\nUTP4\tRRP5"
    paste(page, site, text)
    page.get_by_text("More options").click()
    page.get_by_label("Refine the list").check()
    gene_box(page, "Candidates").fill("ERB1")
    page.get_by_role("link", name="Corpus", exact=True).click()
    expect(page.get_by_role("region", name="Studies")).to_be_visible()
    for step in (page.go_back, page.reload):
        step()
        expect(gene_box(page)).to_have_value(text)
        expect(gene_box(page, "Candidates")).to_have_value("ERB1")
        expect(page.get_by_label("Refine the list")).to_be_checked()


def test_editing_keeps_the_node_and_goes_on_detecting_the_species(page, site, kin):
    paste(page, site, " ".join(PROTEASOME))
    press(page, "Search")
    page.get_by_role("button", name="worm: precision").click()
    expect_hits(page, kin.search(PROTEASOME, node="worm"))
    page.get_by_role("link", name="Edit search").click()
    gene_box(page).fill(" ".join(NUCLEOLUS))
    press(page, "Search")
    expect_hits(page, kin.search(NUCLEOLUS, species="yeast", node="worm"))


def test_order_filter_and_page_outlast_each_other_a_search_and_a_reload(page, site, kin):
    genes = [*NUCLEOLUS, "DBP2"]

    def expected(**options):
        hits = kin.search(genes, species="yeast", top=500, **options).hits
        kept = [h for h in hits if "rna" in f"{h.symbol} {h.gene_id} {h.description}".lower()]
        return names(kept[::-1][50:100])

    open_search(page, site, genes, "species=yeast&top=500")
    press(page, "Rank")
    press(page, "Rank")
    page.get_by_label("Filter the hits").fill("rna")
    press(page, "Next")
    expect(hit_names(page)).to_have_text(expected())
    page.get_by_label("Hide paralogs").click()
    assert expected(hide_paralogs=True) != expected()
    expect(hit_names(page)).to_have_text(expected(hide_paralogs=True))
    page.reload()
    expect(hit_names(page)).to_have_text(expected(hide_paralogs=True))


def test_the_filter_finds_a_gene_beyond_the_list(page, site, kin):
    hit = kin.search(NUCLEOLUS, species="yeast", top=350).hits[-1]
    open_search(page, site)
    page.get_by_label("Filter the hits").fill(hit.gene_id.lower())
    expect(page.get_by_text("is at rank 350 of all genes")).to_be_visible()
    press(page, "Look among all genes")
    expect(hit_names(page).first).to_have_text(names([hit])[0])


def test_a_copied_link_gives_the_same_result_in_a_new_tab(page, site, kin):
    open_search(page, site)
    page.get_by_role("button", name="worm: precision").click()
    expected = kin.search(NUCLEOLUS, species="yeast", node="worm")
    expect_hits(page, expected)
    expect(open_tab(page, "Methods")).to_contain_text(f"version {expected.corpus.version}")
    link = copied_link(page)
    assert f"corpus={expected.corpus.version}" in link

    other = page.context.new_page()
    other.goto(link)
    expect(other.get_by_role("tabpanel", name="Methods")).to_contain_text("the worm node")
    open_tab(other, "Hits")
    expect_hits(other, expected)


def test_a_link_of_the_first_release_opens_and_names_its_corpus(page, site, kin):
    page.goto(
        f"{site}#/search?species=yeast&genes=NOP1%20BRX1,UTP4,RRP5,ENP1&down=HSP12&top=20&method=msgr"
        "&study=gasch2000_stress&hide_paralogs=true&corpus=0123abcd&tab=enrich"
    )
    expect(page.get_by_text("made on corpus version 0123abcd")).to_be_visible()
    expect(page.get_by_role("tabpanel", name="GO terms")).to_contain_text("terms tested")
    open_tab(page, "Hits")
    options = {"down": ["HSP12"], "top": 20, "study": "gasch2000_stress", "hide_paralogs": True}
    genes = ["NOP1", "BRX1", "UTP4", "RRP5", "ENP1"]
    expect_hits(page, kin.search(genes, species="yeast", **options))


def test_a_long_link_is_compressed_to_under_8000_characters(page, site, kin, errors):
    genes = [hit.gene_id for hit in kin.search(NUCLEOLUS, species="yeast", top=1500).hits]
    open_search(page, site, genes)
    link = copied_link(page)
    assert len(link) < 8000 < len(page.url)

    other = page.context.new_page()
    other.goto(link)
    expect(other.get_by_role("heading", name="Your 1,500 genes")).to_be_visible()
    expect(hit_names(other)).to_have_text(hit_names(page).all_inner_texts())
    other.goto(link[:-100])
    expect(other.get_by_role("alert")).to_contain_text("cut short")
    forgive_failed_requests(errors)


def test_the_page_says_why_a_search_cannot_be_a_link(page, site):
    letters = random.Random(0).choices
    tested = NUCLEOLUS + ["".join(letters(string.ascii_uppercase, k=9)) for _ in range(1500)]
    page.goto(link_to(site, {"species": "yeast", "genes": NUCLEOLUS, "background": tested}))
    press(page, "Copy link")
    dialog = page.get_by_role("dialog", name="too long for a link")
    expect(dialog).to_contain_text("1,520 names")
    expect(dialog.get_by_role("button", name="save report.html")).to_be_visible()
