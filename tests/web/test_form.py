import io

import xlsxwriter
from playwright.sync_api import expect

from tests.web.steps import NUCLEOLUS, PROTEASOME, expect_hits, hit_names, press


def paste(page, site, text):
    page.goto(site)
    page.get_by_role("textbox", name="Your genes").fill(text)


def upload(page, name, content):
    with page.expect_file_chooser() as chooser:
        press(page, "Upload a file: Your genes")
    chooser.value.set_files({"name": name, "mimeType": "", "buffer": content})


def test_a_pasted_list_gives_the_hits_of_the_api(page, site, kin):
    paste(page, site, ", ".join(PROTEASOME))
    press(page, "Search")
    expect_hits(page, kin.search(PROTEASOME))
    expect(page.locator(".verdict h2")).to_have_text("Strong signal")


def test_every_example_is_known_in_full_and_has_a_signal(page, site):
    page.goto(site)
    examples = page.locator(".examples button")
    expect(examples).to_have_count(4)
    for number in range(4):
        examples.nth(number).click()
        press(page, "Search")
        expect(page.locator(".verdict")).to_have_attribute("data-signal", "found")
        expect(page.locator(".problems")).to_have_count(0)
        page.get_by_role("link", name="New search").click()


def test_names_are_fixed_with_a_click_before_the_search(page, site):
    paste(page, site, "PSMA1 PSMB22 mll3\n2-Sep\nNOT_A_GENE\nPSMA1")
    expect(page.get_by_text("Read mll3 as KMT2C")).to_be_visible()
    press(page, "Use PSMB2 for PSMB22")
    expect(page.get_by_text("3 human genes recognised")).to_be_visible()
    press(page, "Use SEPTIN2 for 2-Sep")
    expect(page.get_by_text("4 human genes recognised")).to_be_visible()
    press(page, "Remove NOT_A_GENE")
    expect(page.locator(".problems")).to_have_count(0)
    press(page, "Search")
    expect(page.locator(".chip .gene")).to_have_text(["PSMA1", "KMT2C", "PSMB2", "SEPTIN2"])


def test_the_names_point_to_their_species(page, site):
    paste(page, site, "\n".join(NUCLEOLUS))
    expect(page.get_by_text("10 yeast genes recognised")).to_be_visible()
    page.get_by_label("Species").select_option("human")
    press(page, "Use yeast")
    expect(page.get_by_label("Species")).to_have_value("yeast")


def test_a_workbook_with_two_gene_columns_asks_which(page, site):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["gene", *PROTEASOME[:4]])
        sheet.write_column(0, 1, ["symbol", *PROTEASOME[4:]])
    page.goto(site)
    upload(page, "pairs.xlsx", content.getvalue())
    press(page, "symbol")
    expect(page.get_by_role("textbox", name="Your genes")).to_have_value("\n".join(PROTEASOME[4:]))


def test_a_signed_table_fills_the_down_list(page, site, kin):
    up, down = NUCLEOLUS[:5], ["HSP12", "HSP26", "CTT1"]
    rows = [f"{gene},{2.5 if gene in up else -1.5}" for gene in up + down]
    page.goto(site)
    upload(page, "changes.csv", "\r\n".join(["gene,log2FoldChange", *rows]).encode("utf-16"))
    press(page, "log2FoldChange")
    expect(page.get_by_role("textbox", name="Genes that go down")).to_have_value("\n".join(down))
    press(page, "Search")
    expect_hits(page, kin.search(up, down=down, species="yeast"))

    press(page, "Remove HSP12 and search again")
    expect_hits(page, kin.search(up, down=down[1:], species="yeast"))


def test_a_search_of_one_study_says_which_method_answered(page, site, kin):
    paste(page, site, " ".join(NUCLEOLUS))
    page.get_by_text("More options").click()
    page.get_by_label("gasch2000_stress").check()
    press(page, "Search")
    expect_hits(page, kin.search(NUCLEOLUS, species="yeast", study="gasch2000_stress"))
    expect(page.locator(".title")).to_contain_text("msgr method")


def test_options_reach_the_search_and_come_back_for_editing(page, site, kin):
    ranking = ["RPL3", "RPS3", "ACT1", "HSP12"]
    paste(page, site, " ".join(NUCLEOLUS))
    page.get_by_text("More options").click()
    page.get_by_label("Refine the list").check()
    page.get_by_role("textbox", name="A ranking to merge in").fill("\n".join(ranking))
    press(page, "Search")
    expect_hits(page, kin.search(NUCLEOLUS, species="yeast", refine=True, ranking=ranking))

    page.get_by_role("link", name="Edit search").click()
    page.get_by_label("Refine the list").uncheck()
    page.get_by_role("textbox", name="A ranking to merge in").clear()
    page.get_by_label("Find the opposite").check()
    press(page, "Search")
    expect_hits(page, kin.search(NUCLEOLUS, species="yeast", anticorrelated=True))


def test_an_empty_form_says_what_to_do(page, site):
    page.goto(site)
    press(page, "Search")
    expect(page.get_by_role("alert")).to_contain_text("Paste at least one gene")


def test_back_returns_to_the_filled_form(page, site):
    paste(page, site, "\n".join(PROTEASOME))
    press(page, "Search")
    expect(hit_names(page).first).to_be_visible()
    page.go_back()
    expect(page.get_by_role("textbox", name="Your genes")).to_have_value("\n".join(PROTEASOME))
