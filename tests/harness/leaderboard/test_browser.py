"""The site, opened from its folder in headless Chromium."""

import json
import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from selenium import webdriver
from simulated import run

from harness import Target
from harness.escaping import visible
from harness.leaderboard.build import write_local
from harness.leaderboard.local import local_boards

HOSTILE = "</title></pre>\"'><img src=x onerror=alert(1)><script>alert(1)</script>{{7*7}}&lt;\u202e"
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    found = filter(None, map(shutil.which, ["google-chrome", "chromium", "chromium-browser"]))
    options, driver = webdriver.ChromeOptions(), shutil.which("chromedriver")
    options.binary_location = next(found, "")
    if not (options.binary_location and driver):
        pytest.skip("needs chromium and chromedriver on PATH (Debian: chromium, chromium-driver)")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in FLAGS + ["--no-sandbox"] * is_root:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chromium:
        yield chromium


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The board `toy`, and one of Bonn's on which all that a user can name is hostile."""
    target = Target(name=HOSTILE, classes=(HOSTILE, "ill"), positive="ill")
    named = {"name": HOSTILE, "backbones": [HOSTILE], "overrides": {HOSTILE: HOSTILE}}
    on_bonn = {"identity": {"task": "bonn", "protocol": "published"}, "target": target}
    runs = [run("zeta", 1), run("beta", 0.95), run("alpha", 0.6, seeds=1)]
    runs += [run("majority", 0.05, floor=True), run("x", **named, **on_bonn), run("y", **on_bonn)]
    write_local(folder := tmp_path_factory.mktemp("a site"), local_boards(runs))
    return folder


@pytest.fixture
def page(browser, site):
    class Page:
        def open(self, pattern):
            browser.get(min(site.glob(pattern)).as_uri())

        def find(self, selector):
            return browser.find_element("css selector", selector)

        def each(self, selector, value="e.innerText"):
            """A JavaScript expression's value for each element `e`."""
            script = f"return [...document.querySelectorAll(arguments[0])].map(e => {value})"
            return browser.execute_script(script, selector)

        def sort(self, table, header):
            browser.find_element("xpath", f"//*[@id='{table}']//button[.='{header}']").click()

        def models(self):
            return self.each("#ranking tbody tr:not([hidden]) a")

    browser.set_window_size(1400, 900)
    return Page()


def test_sorting_is_by_value_with_the_best_first_and_blanks_last(page):
    page.open("toy/*/board.html")
    for header, expected in [
        ("model", "alpha beta majority zeta"),
        ("accuracy", "zeta beta alpha majority"),
        ("accuracy", "majority alpha beta zeta"),
        ("p", "beta majority zeta alpha"),
        ("p", "majority beta zeta alpha"),
    ]:
        page.sort("ranking", header)
        assert page.models() == expected.split(), header
    assert page.each("[aria-sort]", "[e.textContent, e.ariaSort]") == [["p", "ascending"]]


def test_filtering_keeps_the_rows_with_every_word(page):
    page.open("toy/*/board.html")
    page.find("#ranking-filter").send_keys("ETA")
    assert (page.models(), page.find("output").text) == (["zeta", "beta"], "2 of 4")
    page.find("#ranking-filter").send_keys(" separated")
    assert page.models() == ["beta"]


def test_the_matrix_shows_each_verdict_from_both_sides(page):
    page.open("toy/*/board.html")
    rows = page.each("#pairs tbody tr", "[...e.cells].slice(1).map(c => c.className + c.innerText)")
    assert rows[0] == ["", "tied+5.00", "untested+40.00", "ahead+95.00"]
    assert [row[0] for row in rows] == ["", "tied-5.00", "untested-40.00", "behind-95.00"]


def test_the_plot_puts_each_score_on_its_axis_and_in_its_interval(page):
    page.open("toy/*/board.html")
    centre = "(box => box.x + box.width / 2)(e.getBoundingClientRect())"
    ticks = dict(page.each("#ranking text", f"[e.textContent, {centre}]"))
    dots = page.each("#ranking circle", centre)
    shares = [(dot - ticks["0"]) / (ticks["100"] - ticks["0"]) for dot in dots]
    assert shares == pytest.approx([1, 0.95, 0.6, 0.05], abs=0.01)
    ends = page.each("#ranking line", "[e.x1, e.nextSibling.cx, e.x2].map(x => x.baseVal.value)")
    assert [low <= dot <= high > low for low, dot, high in ends] == [True] * 4


def test_links_lead_from_the_overview_to_a_models_details(page):
    page.open("index.html")
    page.find("a[href^=toy]").click()
    page.find("#ranking a[href^='models/beta']").click()
    assert "--model beta" in page.find("#command").text
    counts = [int(count) for count in page.each("#confusion tbody td")]
    assert (counts[0] + counts[3], sum(counts)) == (171, 180)
    assert len(page.each("#reliability circle")) == 5
    assert page.each("#curves polyline", "e.points.length") == [40] * 3
    assert "toys:NearestMean" in page.find("#provenance").text
    against_best = page.each("#others tbody tr:first-child > *")
    assert against_best[:3] == ["zeta", "not separated", "-5.00"]
    low, high = map(float, against_best[3].split(" to "))
    assert (low + high) / 2 == pytest.approx(-5, abs=0.01)


def test_reported_results_stand_apart_and_in_order(page):
    page.open("bonn/*/board.html")
    values = page.each("#reported tbody td:nth-child(2)", "+e.dataset.value")
    assert len(values) > len(page.models()) == 2
    assert values == sorted(values, reverse=True)


def test_hostile_names_stay_text(page):
    shown = visible(HOSTILE)
    page.open("bonn/*/models/x-*")
    assert page.find("h1").text == f"{shown} ({shown}={shown})"
    assert page.each("#confusion tbody th", "e.textContent") == [shown, "ill"]


def test_every_page_is_self_contained_and_fits_a_phone(browser, page, site):
    phone = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    browser.get_log("performance")
    addresses = set()
    for path in site.rglob("*.html"):
        browser.get(path.as_uri())
        assert page.each("script, img", "e.src") == [(site / "site.js").as_uri()], path
        assert page.each("html", "e.scrollWidth - e.clientWidth") == [0], path
        addresses.update(page.each("a", "e.href"))
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    events = (json.loads(entry["message"])["message"] for entry in browser.get_log("performance"))
    requested = {e["params"]["request"]["url"] for e in events if "request" in e["params"]}
    assert (site / "site.css").as_uri() in requested
    for address in map(urlsplit, addresses | requested - {"data:,"}):
        path = Path(url2pathname(address.path))
        assert (address.scheme, path.is_file(), site in path.parents) == ("file", True, True), path
    assert browser.get_log("browser") == []
