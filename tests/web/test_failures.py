from playwright.sync_api import expect

from tests.web.browser import serving
from tests.web.steps import NUCLEOLUS, hit_names, open_search, open_tab, press


def forgive_failed_requests(errors):
    """Chromium itself logs every request that fails. Any other error still fails the test."""
    errors[:] = [error for error in errors if not error.startswith("Failed to load resource")]


def test_a_refused_search_shows_the_reason_and_keeps_the_list(page, site, errors):
    page.goto(f"{site}#/search?species=yeast&genes={','.join(NUCLEOLUS)}&node=Mars")
    expect(page.get_by_role("alert")).to_contain_text("Unknown node 'Mars'")
    press(page, "Search")
    expect(hit_names(page).first).to_be_visible()
    forgive_failed_requests(errors)


def test_a_search_can_be_tried_again_after_a_server_error(page, site, errors):
    page.goto(site)
    page.get_by_role("textbox", name="Your genes").fill("NOP1 NOP56")
    page.route("**/v1/search", lambda route: route.fulfill(status=502, body="<h1>Proxy</h1>"))
    press(page, "Search")
    expect(page.get_by_role("alert")).to_contain_text("The server failed (502)")

    page.route("**/v1/search", lambda route: route.abort())
    press(page, "Search")
    expect(page.get_by_role("alert")).to_contain_text("could not be reached")

    page.unroute_all()
    press(page, "Search")
    expect(hit_names(page).first).to_be_visible()
    forgive_failed_requests(errors)


def test_the_hits_stand_when_the_report_job_is_refused(page, site, errors):
    problem = {"kind": "busy", "detail": "The queue is full."}
    page.route("**/v1/jobs", lambda route: route.fulfill(status=429, json=problem))
    open_search(page, site)
    page.get_by_role("tab", name="GO terms").click()
    expect(page.get_by_role("alert")).to_have_text(problem["detail"])
    expect(open_tab(page, "Hits")).to_contain_text("100 hits")
    forgive_failed_requests(errors)


def test_a_server_with_a_token_asks_for_it(page, example, errors):
    token = "a-token-that-this-test-made-up"
    with serving(example.folder.path, GENEKIN_TOKEN=token) as site:
        page.goto(f"{site}#/search?genes=PSMA1,PSMA2")
        page.get_by_label("Token").last.fill("wrong")
        press(page, "Continue")
        expect(page.get_by_text("That token was refused")).to_be_visible()
        page.get_by_label("Token").last.fill(token)
        press(page, "Continue")
        expect(open_tab(page, "GO terms")).to_contain_text("terms tested")
        page.close()
    forgive_failed_requests(errors)
