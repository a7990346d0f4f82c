import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.driver import offline_page, screenshot, serious_faults
from tests.browser.test_lesson_01 import expect_row, published_row
from tests.helpers import LESSON_1, ROOT, lessonkit


@pytest.fixture(scope="module")
def folder(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    result = lessonkit("site", folder, "--repository", "https://github.com/owner/repo", cwd=ROOT)
    assert result.returncode == 0, result.stderr
    return folder


@pytest.fixture(scope="module")
def site(folder):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def pages(folder):
    found = [*folder.glob("*.html"), *folder.glob("notes/*.html")]
    return sorted(p.relative_to(folder) for p in found if p.stem not in ("search", "genindex"))


def test_the_sliders_reach_the_published_row_even_from_a_file(page, folder):
    page.goto((folder / f"{LESSON_1}.html").as_uri())
    explorer = page.locator(".explorer").first
    expect_row(explorer, "rule filter", published_row(3, "representative"))
    first_picture = explorer.locator("svg.marks").inner_html()
    explorer.get_by_role("slider", name="Threshold").press("ArrowLeft")
    expect(explorer.locator("tr", has_text="model filter")).not_to_contain_text("0.7097")
    explorer.get_by_role("slider", name="Threshold").press("ArrowRight")
    for _ in range(3):
        explorer.get_by_role("slider", name="Harmful share").press("ArrowRight")
    expect(explorer.locator("output").first).to_have_text("0.6549")
    expect_row(explorer, "rule filter", published_row(3, "harm-weighted"))
    expect_row(explorer, "model filter", published_row(4, "harm-weighted"))
    assert explorer.locator("svg.marks").inner_html() != first_picture
    explorer.scroll_into_view_if_needed()
    screenshot(page, "site-desktop")


def test_a_solution_is_folded_until_it_is_asked_for(page, site):
    page.goto(f"{site}/{LESSON_1}.html")
    solution = page.get_by_text("30/240 = 0.125")
    expect(solution).to_be_hidden()
    page.locator("summary", has_text="Solution").first.click()
    expect(solution).to_be_visible()
    screenshot(page, "site-exercise")


def test_search_finds_a_term_by_its_other_name(page, site):
    page.goto(f"{site}/search.html?q=specificity")
    expect(page.locator("#search-results").get_by_role("link", name="Glossary")).to_be_visible()


def test_every_page_fits_a_phone_passes_axe_and_links_to_binder(browser, folder, site):
    with offline_page(browser, viewport={"width": 390, "height": 844}) as page:
        for name in pages(folder):
            page.goto(f"{site}/{name}")
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, name
            assert serious_faults(page) == [], name
            notebook = name.stem if name.stem[0].isdigit() else "00_start_here"
            link = page.get_by_role("link", name="Run it on Binder").get_attribute("href")
            assert link.endswith(f"gh/owner/repo/HEAD?urlpath=lab/tree/lessons/{notebook}.ipynb")
        page.goto(f"{site}/{LESSON_1}.html")
        page.locator(".explorer svg.marks").first.scroll_into_view_if_needed()
        screenshot(page, "site-phone")


def test_axe_finds_nothing_serious_on_a_wide_dark_screen_either(browser, site):
    with offline_page(browser, color_scheme="dark") as page:
        for name in ["index.html", "13_your_own_detector.html", "search.html?q=recall"]:
            page.goto(f"{site}/{name}")
            assert serious_faults(page) == [], name


def test_axe_can_fail(page):
    page.set_content("<img src='data:,'>")
    assert "image-alt" in [fault[0] for fault in serious_faults(page)]
