"""What a user does on the page, and the queries that the tests share."""

import subprocess
from urllib.parse import quote

from playwright.sync_api import expect

from deploy.stack.stack import GENEKIN

PROTEASOME = ["PSMA1", "PSMA2", "PSMA3", "PSMA5", "PSMB1", "PSMB2", "PSMC1", "PSMC2"]
# Yeast is the example's species with every kind of annotation.
NUCLEOLUS = ["NOP1", "NOP56", "NOP58", "UTP4", "UTP13", "RRP5", "ERB1", "NOP7", "BRX1", "ENP1"]
TABS = ["Hits", "Why", "GO terms", "Literature", "Motifs", "Methods"]


def open_search(page, site, genes=NUCLEOLUS, options="species=yeast"):
    page.goto(f"{site}#/search?genes={','.join(quote(gene, safe='') for gene in genes)}&{options}")
    expect(hit_names(page).first).to_be_visible()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def hit_names(page):
    return page.get_by_role("region", name="Hits", exact=True).locator(".gene")


def expect_hits(page, response):
    """The table shows the first page of what the Python client got."""
    expect(hit_names(page)).to_have_text([hit.symbol or hit.gene_id for hit in response.hits[:50]])


def open_tab(page, name):
    """Opens a tab, and waits for its content and for each of its charts."""
    page.get_by_role("tab", name=name).click()
    panel = page.get_by_role("tabpanel")
    expect(panel.locator(".card").first).to_be_visible()
    for chart in panel.locator(".chart").all():
        chart.scroll_into_view_if_needed()
        expect(chart.locator(".main-svg").first).to_be_attached()
    return panel


def open_gene(page):
    """Opens the first hit's own view, and waits for all of it."""
    hit_names(page).first.click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_be_visible()
    expect(dialog.locator(".waiting")).to_have_count(0)
    return dialog


def download(page, filename):
    with page.expect_download() as started:
        page.get_by_role("button", name=f"save {filename}").click()
    assert started.value.suggested_filename == filename
    return started.value.path().read_bytes()


def open_report(page, path, *arguments):
    """Writes a report with the command line, and opens it with the network off."""
    subprocess.run([GENEKIN, *arguments, "--out", path], check=True)
    page.context.set_offline(True)
    page.goto(path.as_uri())
    expect(hit_names(page).first).to_be_visible()
