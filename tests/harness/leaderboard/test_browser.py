"""The site, opened from its folder in headless Chromium."""

import json
import os
import re
import shutil
from functools import partial
from html import unescape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait
from simulated import run

from harness import Target
from harness.escaping import visible
from harness.leaderboard.build import blank_boards, write_local
from harness.leaderboard.claims.judging import Judge
from harness.leaderboard.claims.reading import read_claims
from harness.leaderboard.folders import published_folders
from harness.leaderboard.ledger import ledgers
from harness.leaderboard.local import local_boards
from harness.leaderboard.site.pages import site_files
from harness.registry import built_in

HOSTILE = "</title></pre>\"'><img src=x onerror=alert(1)><script>alert(1)</script>{{7*7}}&lt;\u202e"
TOY = "toy/strict-v1-ffffffff"
DESKTOP, PHONE = 1340, 360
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
    """The board `toy`, some of Bonn's, and RAMAS's. On one, all that a user can name is hostile."""
    target = Target(name=HOSTILE, classes=(HOSTILE, "ill"), positive="ill")
    named = {"name": HOSTILE, "backbones": [HOSTILE], "overrides": {HOSTILE: HOSTILE}}
    leaky = {"identity": {"task": "bonn", "protocol": "published"}, "target": target}
    runs = [run("zeta", 1), run("beta", 0.95), run("alpha", 0.6, seeds=1)]
    runs += [run("majority", 0.05, floor=True), run("x", **named, **leaky)]
    runs += [run("eeg_multimodal", 0.7, **leaky)]
    for task, accuracies in {"bonn": (0.9, 0.9, 0.5), "bonn_a_e": (0.9, 0.8, 0.5)}.items():
        for model, accuracy in zip(("svm", "forest", "net"), accuracies, strict=True):
            identity = {"task": task, "profile": "cpu" if model == "net" else "paper"}
            runs.append(run(model, accuracy, seeds=2, identity=identity))
    boards = [*local_boards(runs), *blank_boards([], "ramas")]
    write_local(folder := tmp_path_factory.mktemp("a site"), boards)
    return folder


@pytest.fixture
def page(browser, site):
    class Page:
        def resize(self, width):
            size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
            browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

        def open(self, pattern):
            browser.get(min(site.glob(pattern)).as_uri())

        def find(self, selector):
            return browser.find_element("css selector", selector)

        def follow(self, words):
            browser.find_element("partial link text", words).click()

        def each(self, selector, value="e.innerText"):
            """A JavaScript expression's value for each element `e`."""
            script = f"return [...document.querySelectorAll(arguments[0])].map(e => {value})"
            return browser.execute_script(script, selector)

        def in_view(self, selector):
            """Whether there are such elements, and all are shown without scrolling sideways."""
            fits = "b => b.width > 0 && b.left >= 0 && b.right <= document.body.clientWidth"
            return set(self.each(selector, f"({fits})(e.getBoundingClientRect())")) == {True}

        def sort(self, table, header):
            browser.find_element("xpath", f"//*[@id='{table}']//button[.='{header}']").click()

        def models(self, table="ranking"):
            return self.each(f"#{table} tbody tr:not([hidden]) th > a")

    browser.execute_script("history.replaceState(null, '')")  # or a reload would keep a filter
    Page().resize(DESKTOP)
    return Page()


@pytest.fixture(params=[pytest.param(DESKTOP, marks=pytest.mark.slow), PHONE])
def any_width(page, request):
    page.resize(request.param)


def test_sorting_is_by_value_with_the_best_first_and_blanks_last(page):
    page.open("toy/*/board.html")
    for header, expected in [
        ("model", "alpha beta majority zeta"),
        ("accuracy", "zeta beta alpha majority"),
        ("accuracy", "majority alpha beta zeta"),
        ("vs best", "zeta beta alpha majority"),
        ("vs best", "majority alpha beta zeta"),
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


@pytest.fixture(params=["disk", pytest.param("server", marks=pytest.mark.slow)])
def address(request, site):
    """Of the site, as a folder and as a server gives it: a browser treats the two differently."""
    if request.param == "disk":
        yield site.as_uri()
        return
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_after_back_the_rows_are_still_those_of_the_filter(browser, page, address):
    browser.get(f"{address}/{TOY}/board.html")
    page.find("#ranking-filter").send_keys("beta")
    page.follow("beta")
    browser.back()
    WebDriverWait(page, 5, 0.02).until(
        lambda _: page.each("#ranking-filter", "e.value") == ["beta"]
    )
    assert page.models() == ["beta"]


def test_a_download_is_saved_under_its_boards_name(browser, page, site, address, tmp_path):
    where = {"behavior": "allow", "downloadPath": str(tmp_path)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", where)
    browser.get(f"{address}/{TOY}/board.html")
    for words, suffix in {"CSV": "csv", "JSON": "json", "Markdown": "md", "LaTeX": "tex"}.items():
        page.follow(words)
        saved, whole = tmp_path / f"toy-strict-v1-ffffffff.{suffix}", site / TOY / f"board.{suffix}"
        WebDriverWait(saved, 10, 0.02).until(lambda path: path.exists() and path.stat().st_size)
        assert saved.read_bytes() == whole.read_bytes()
    assert browser.current_url.endswith("board.html")


def test_the_first_tab_offers_to_skip_to_the_content(browser, page, any_width):
    page.open("index.html")
    ActionChains(browser).send_keys(Keys.TAB).perform()
    assert page.each(":focus", "[e.className, e.getBoundingClientRect().top > 0]") == [
        ["skip", True]
    ]
    ActionChains(browser).send_keys(Keys.ENTER, Keys.TAB).perform()
    assert page.each("main :focus") == ["overall ranking"]


def test_the_overview_shows_what_each_task_is_and_all_joint_winners(page, any_width):
    page.open("index.html")
    assert page.in_view("header a, tbody a")
    page.find("#boards-filter").send_keys("net")  # which is best on no board
    assert page.models("boards") == [f"{task} strict protocol, v1" for task in ("bonn", "bonn_a_e")]
    first = "#boards tbody tr:first-child"
    assert page.in_view(f"{first} th small")
    assert "Epilepsy from EEG" in page.find(f"{first} th small").text
    assert page.each(f"{first} .label a") == ["forest", "svm"]


def test_a_model_is_found_in_the_index_with_its_rows_and_mean_rank(page, any_width):
    page.open("index.html")
    page.follow("Models")
    page.find("#models-filter").send_keys("forest bonn_a_e cpu")
    assert page.models("models") == []
    page.find("#models-filter").send_keys(Keys.BACKSPACE * 3)
    page.find("#models tr:not([hidden]) th a").click()
    assert page.each("#rows tbody td a") == ["90.00", "80.00"]
    assert page.in_view("#rows .tag")
    assert "forest has mean rank 1.75" in page.find("#answer").text

    page.follow("EEG")
    assert page.models("eeg-1") == ["svm", "forest", "net (cpu)"]
    assert page.each("#eeg-1 tbody b") == ["1.25", "1.75", "3.00"]
    assert page.in_view("#eeg-1 td:nth-child(-n+3)")
    assert "2 tasks of one corpus" in page.find("#eeg").text


def test_a_board_opens_with_its_answer_and_leads_to_the_protocol_to_trust(page, any_width):
    page.open("bonn/published*/board.html")
    assert "17.00 points behind the literature's best" in page.find("#answer").text
    assert 'Trust "strict"' in page.find("#protocols").text
    assert "Andrzejak, Lehnertz" in page.find("#sources").text
    assert "Methods for Recognizing Brain Disorders" in page.find("#sources").text
    assert page.each("#reported td a") == ["70.00"]  # our rerun, which is not the best row

    page.follow("strict")
    assert page.find("#answer").text.startswith("forest and svm are joint best")
    assert page.each("#answer", "e.getBoundingClientRect().bottom < innerHeight") == [True]
    assert "one speaker, patient or author" in page.find("#facts").text
    page.find("#terms summary").click()
    assert {"accuracy", "ece", "cpu", "group"} <= set(page.each("#terms dt"))
    assert page.in_view("#terms dd")


def test_the_verdict_is_in_view_and_the_names_keep_their_header(page, any_width):
    page.open("toy/*/board.html")
    assert page.in_view("#ranking .tag")
    page.each(".scroll", "e.scrollLeft = e.scrollWidth")
    for table in "ranking", "pairs":
        names = f"#{table} :is(.corner, tbody th)"
        assert page.in_view(names)
        assert len(set(page.each(names, "e.getBoundingClientRect().left"))) == 1
    assert page.each("#ranking .corner") == ["model"]


def test_a_tasks_blank_boards_share_a_page_that_says_how_to_fill_them(page, site, any_width):
    page.open("index.html")
    assert page.each("#empty a") == ["ramas"]
    page.follow("ramas")
    assert "bench cannot download RAMAS" in page.find("#answer").text
    install, *commands = page.each("#adding pre", "e.innerText.trim()")
    assert "pip install" in install
    assert commands == [
        "bench data add ramas PATH",
        "bench run --task ramas --protocol published --model egemaps_svm",
        "bench leaderboard publish --task ramas",
    ]
    assert page.in_view("#adding pre")
    assert len(set(page.each("#reported .protocol"))) == len(list(site.glob("ramas/*"))) >= 7

    page.open("ramas/*agreement=1-v1/board.html")
    WebDriverWait(page, 5, 0.02).until(lambda _: page.each("#adding"))


def test_the_matrix_shows_each_verdict_from_both_sides(page):
    page.open("toy/*/board.html")
    rows = page.each("#pairs tbody tr", "[...e.cells].slice(1).map(c => c.className + c.innerText)")
    assert rows[0] == ["", "tied+5.00", "untested+40.00", "ahead+95.00"]
    assert [row[0] for row in rows] == ["", "tied-5.00", "untested-40.00", "behind-95.00"]


def test_the_plot_is_scaled_to_the_leaders_and_puts_each_score_in_its_interval(page, any_width):
    page.open("toy/*/board.html")
    centre = "(box => box.x + box.width / 2)(e.getBoundingClientRect())"
    ticks = dict(page.each("#ranking text", f"[e.textContent, {centre}]"))
    assert list(ticks) == ["40", "60", "80", "100"]
    dots = page.each("#ranking circle", centre)
    scores = [40 + 60 * (dot - ticks["40"]) / (ticks["100"] - ticks["40"]) for dot in dots]
    assert scores == pytest.approx([100, 95, 60], abs=0.5)
    ends = page.each("#ranking line", "[e.x1, e.nextSibling.cx, e.x2].map(x => x.baseVal.value)")
    assert [low <= dot <= high > low for low, dot, high in ends] == [True] * 3
    (arrow,) = page.each("#ranking tr:last-child .beyond path", centre)
    assert arrow < ticks["40"]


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
    page.open("bonn/published*/board.html")
    values = page.each("#reported tbody td:nth-child(2)", "+e.dataset.value")
    assert len(values) > len(page.models()) == 2
    assert values == sorted(values, reverse=True)


def test_hostile_names_stay_text(page):
    shown = visible(HOSTILE)
    page.open("bonn/*/models/x-*")
    assert page.find("h1").text == f"{shown} ({shown}={shown})"
    assert page.each("#confusion tbody th", "e.textContent") == [shown, "ill"]


def test_each_kind_of_page_is_self_contained_and_fits_a_phone(browser, page, site):
    page.resize(PHONE)
    for log in "performance", "browser":
        browser.get_log(log)
    kinds = "*.html", "models/x.html", "bonn/pub*/**/*.html", "ramas/published-v1/*.html"
    for path in (path for pattern in kinds for path in site.glob(pattern)):
        browser.get(path.as_uri())
        assert page.each("script, img", "e.src") == [(site / "site.js").as_uri()], path
        assert page.each("html", "e.scrollWidth - e.clientWidth") == [0], path
    events = (json.loads(entry["message"])["message"] for entry in browser.get_log("performance"))
    requested = {e["params"]["request"]["url"] for e in events if "request" in e["params"]}
    assert (site / "site.css").as_uri() in requested
    for address in map(urlsplit, requested - {"data:,"}):
        path = Path(url2pathname(address.path))
        assert (address.scheme, path.is_file(), site in path.parents) == ("file", True, True), path
    assert browser.get_log("browser") == []


def test_every_link_leads_to_a_file_of_the_site(site):
    targets = {
        (path.parent / unquote(urlsplit(unescape(link)).path or path.name)).resolve()
        for path in site.rglob("*.html")
        for link in re.findall(r'<a [^>]*href="(.*?)"', path.read_text(encoding="utf-8"))
    }
    assert len(targets) > 100
    assert [path for path in targets if not (path.is_file() and site in path.parents)] == []


@pytest.fixture(scope="module")
def claims_page(tmp_path_factory):
    """One claim about Bonn, on the published rows of its first case."""
    claims, _ = read_claims(path for path in built_in().claim_files if path.parent.name == "bonn")
    boards = ledgers(published_folders()[-1], tasks="bonn")
    judge = Judge(entry for ledger in boards for entry in ledger.current)
    folder = tmp_path_factory.mktemp("claims")
    for name, text in site_files([], "Leaderboards", [judge.claim(claims[1])]):
        (folder / name).write_text(text, encoding="utf-8")
    return folder / "claims.html"


def test_a_claim_shows_its_state_and_opens_to_its_command(browser, page, claims_page, any_width):
    browser.get(claims_page.with_name("index.html").as_uri())
    page.follow("Claims")
    assert page.in_view(".claim h3, .claim .tag")
    browser.execute_script("document.querySelector('details').open = false")
    page.find("summary").click()
    assert page.find("pre").text.startswith("bench run --task bonn")
    assert page.in_view(".claim td[data-name=state]")
    assert page.each("html", "e.scrollWidth - e.clientWidth") == [0]
