import json
import re
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import scratch
from manifests import table, write_csv
from markdown_it import MarkdownIt
from simulated import run, save
from tex import needs_tex, tex

from harness import BenchError, Target, compare
from harness.leaderboard.entry import Entry
from harness.leaderboard.folders import home_entries, published_folders
from harness.leaderboard.ledger import Ledger, ledgers
from harness.leaderboard.row_file import publishable
from harness.paper import figures, folder
from harness.paper.methods import methods
from harness.paper.names import metric_name, row_name
from harness.paper.plots import plots
from harness.paper.references import Bibliography
from harness.paper.selection import select
from harness.paper.table import results_table
from harness.results.store import Store

HOSTILE = "α ≥ 中文 $x_1$ \\input{g} *5%* <b> [@a]"
BONN = {"task": "bonn", "protocol": "published"}
WHO = np.arange(60) // 2
NOISE = np.random.default_rng(0).normal(size=60)


@pytest.fixture
def bench(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return partial(scratch.bench, capsys)


@pytest.fixture(autouse=True)
def _small_pictures(monkeypatch):
    monkeypatch.setattr(figures, "DPI", 40)


@pytest.fixture
def without_plots(monkeypatch):
    """Saving them is most of the command's time."""
    monkeypatch.setattr(folder, "figure_files", lambda selection: {})


def of(*runs, words=()):
    return select(words, runs, [], None)


def published(task, *words):
    boards = ledgers(*published_folders(), tasks=task)
    homes = home_entries((e.run for b in boards for e in b.entries), Store(Path("no results")))
    return select(words, [], boards, None, homes=homes)


def cells(selection, metrics=(), reported=5):
    """The table, by the start of each line's name and by header."""
    text = results_table(selection, metrics, reported, Bibliography())
    text = text.replace(r"$\pm$", "±").replace(r"\raggedright ", "")
    headers, *lines = (line[:-3].split(" & ") for line in text.splitlines() if " & " in line)
    return {re.split(r"\$|\\", line[0])[0]: dict(zip(headers, line, strict=True)) for line in lines}


def prose(selection):
    """methods.md, as it is displayed."""
    tokens = MarkdownIt("js-default", {"html": True}).parse(methods(selection, Bibliography()))
    return " ".join("".join(each.content for each in t.children) for t in tokens if t.children)


def study(label, **columns):
    usual = {
        "subject": lambda n: f"P{WHO[n]}",
        "label": label,
        "x1": lambda n: NOISE[n] + WHO[n] % 2,
    }
    write_csv(Path("study.csv"), table(60, **usual | columns))


@needs_tex
def test_a_papers_folder_compiles_in_a_plain_article(bench, tmp_path):
    models = "spectral_svm", "dwt_random_forest", "majority"
    save(
        Store(Path("results")), *(run(m, 0.9 - n / 9, identity=BONN) for n, m in enumerate(models))
    )
    call = "report paper --task bonn --out p --json --name majority"
    printed = bench(*call.split(), HOSTILE)
    report = json.loads(printed)
    assert list(report["rows"].values()) == ["Spectral SVM", "DWT random forest", HOSTILE]
    assert "pdfLaTeX's fonts lack" in report["notes"][0]
    for plot in ("intervals", "roc", "precision_recall", "reliability", "confusion"):
        assert Path(f"p/{plot}.png").read_bytes().startswith(b"\x89PNG")
        assert f"{{{plot}.pdf}}" in Path("p/figures.tex").read_text()
    tex(tmp_path / "p", "pdflatex", "preview")
    assert "Warning" not in tex(tmp_path / "p", "bibtex", "preview")
    tex(tmp_path / "p", "pdflatex", "preview")
    assert "Warning" not in tex(tmp_path / "p", "pdflatex", "preview")
    written = Path("p/methods.md").read_text() + Path("p/table.tex").read_text()
    keys = re.findall(r"^@\w+\{(\w+),", Path("p/references.bib").read_text(), re.M)
    assert {"andrzejak2001", "ilias2024", "tzimourta2019", "bench"} <= {*keys}
    assert [key for key in keys if key not in written] == []


def test_no_file_of_a_paper_holds_a_local_path(without_plots):
    notes = [{"notes": f"/home/me/{name}.txt"} for name in "xy"]
    runs = [run("a", overrides=each, identity={"parameters": each}) for each in notes]
    files, _ = folder.make_paper(of(*runs), (), 0)
    assert files["methods.md"].count(b"--set notes=local") == 2
    assert [name for name, content in files.items() if b"/home" in content] == []


def test_the_verdicts_are_those_of_compare_and_the_rows_left_out_are_counted(tmp_path):
    runs = [run("a", 0.95), run("b", 0.9), run("c", 0.6), run("d", 0.7)]
    save(Store(tmp_path), *runs)
    selection = of(*runs, words=["c", "a", "b"])
    (_, pair, _) = compare("toy", "a", "b", "c", results=tmp_path).pairs
    assert selection.board.against_best()[selection.board.rows[2].id].p_value == pair["p_value"]
    assert [row["Accuracy"] for row in cells(selection).values()] == [
        r"\textbf{95.00}",
        "90.00",
        "60.00",
    ]
    text = prose(selection)
    assert "It is not separated from a: a difference of -5.00" in text
    assert "It is behind a: a difference of -35.00" in text
    assert "Holm's correction for 3 pairs" in text
    assert "4 models or variants are stored for these test samples, of which this shows 3" in text


def test_a_mean_over_folds_from_the_literature_stands_under_ours():
    lines = cells(of(run("eeg_cnn13", identity=BONN)), reported=1)
    assert lines["Multimodal network"]["By fold"] == "97.00 ± 1.84"
    assert lines["Multimodal network"]["Accuracy"] == ""
    assert lines["EEG CNN-13"]["By fold"].startswith("80.00 ± ")
    assert lines["CNN"]["By fold"] == "88.67"  # far from the best, but published for this preset
    assert len(lines) == 3
    assert len(cells(of(run("eeg_cnn13", identity=BONN)), reported=0)) == 1


def test_a_figure_from_another_protocol_is_set_apart():
    text = results_table(of(run("a", identity={"task": "ds004504"})), [], 5, Bibliography())
    assert re.search(r"Reported in the literature \(not comparable\).*\n.*DICE-net", text)


def test_a_figure_that_was_printed_as_a_fraction_is_shown_as_a_percentage():
    selection = of(run("a", identity=BONN))
    figure = {"printed": "0.970 ± 0.02", "value": 0.97}
    theirs = selection.board.reported[0]
    theirs.scores["accuracy"] = type(theirs.scores["accuracy"])(**figure)
    assert cells(selection)[theirs.name]["By fold"] == "97.0 ± 2"


def test_the_methods_say_what_the_records_hold_and_no_more():
    old = {"version": 99, "libraries": {"numpy": "0.1"}, "profile": "cpu", "protocol_version": 7}
    text = prose(
        of(
            run("spectral_svm", seeds=1, identity=BONN | old, caveats=("lopsided folds",)),
        )
    )
    for fact in ("version 99, in the cpu profile", "numpy 0.1", "2 folds, of 30 test samples"):
        assert fact in text
    for caveat in ("one seed", "lopsided folds", "the installed model has another version"):
        assert caveat in text
    for of_the_installed in ("Welch", "stratified", "Holm"):
        assert of_the_installed not in text


def test_the_methods_notice_groups_on_both_sides_of_the_split():
    assert "No group was tested in more than one fold" in prose(of(run("a")))
    text = prose(of(run("a", folds=4)))
    assert "2 groups had samples in several folds" in text
    assert "No group" not in text


def test_a_protocol_that_may_leak_is_marked_in_the_table_and_the_methods():
    for protocol, is_marked in (("published", True), ("strict", False)):
        selection = of(run("a", seeds=1, identity=BONN | {"protocol": protocol}))
        for text in (results_table(selection, [], 0, Bibliography()), prose(selection)):
            assert ("the scores may be too high" in text) == is_marked


def test_a_row_of_an_older_version_of_a_leaky_protocol_is_marked_as_both():
    selection = of(run("a", seeds=1, identity=BONN | {"protocol_version": 0}))
    for text in (results_table(selection, [], 0, Bibliography()), prose(selection)):
        assert "the scores may be too high" in text
        assert "The protocol is now at version 1." in text


def test_the_methods_name_a_better_floor_that_was_left_out():
    assert "and no model here does better" in prose(published("mumtaz", "riemann_logreg"))
    assert "does better" not in prose(published("ds004504", "riemann_logreg"))


def test_the_table_says_which_row_has_one_seed():
    selection = of(run("a", 0.9, seeds=1), run("b", 0.8, seeds=1, deterministic=True))
    text = results_table(selection, [], 0, Bibliography())
    assert "raggedright a$^{a}$ &" in text
    assert r"raggedright b$^{\ddagger}$ &" in text
    assert "$^a$one seed, so the interval covers the test set alone." in text


def test_the_methods_of_an_error_say_below_chance_and_claim_no_allowance():
    errors = prose(of(run("a", 0.9, main_metric="brier"), run("b", 0.6, main_metric="brier")))
    assert "Against chance: below 0." in errors
    assert "paired t test" in errors
    assert "disagreement" not in errors
    assert "disagreement" in prose(of(run("a", 0.9), run("b", 0.6)))


def test_the_methods_say_that_auroc_is_not_pooled_over_folds():
    assert "AUROC and MCC compare samples only within a fold" in prose(of(run("a")))
    assert "within a fold" not in prose(of(run("a", folds=1)))


def test_the_methods_keep_what_was_declared_of_an_imported_row():
    declared = {"extra_training_data": "Pitt", "deterministic": True}
    text = prose(of(run("a", seeds=1, external="labels", **declared)))
    assert "also trained on Pitt. Its scores are of 1 seed. It is declared deterministic." in text


def test_a_name_stays_text_and_no_sample_is_named():
    text = prose(of(run("a", name=HOSTILE, overrides={"prompt": HOSTILE})))
    assert f"We changed the preset with prompt={HOSTILE}." in text
    assert "secret" not in text


def test_synthetic_data_is_marked_in_every_file():
    selection = of(run("a", synthetic=True, external="labels"))
    files, notes = folder.make_paper(selection, [], 0)
    for name in ("table.tex", "figures.tex", "methods.md"):
        assert b"SYNTHETIC DATA" in files[name]
    assert [name for name in files if name.endswith(".pdf")] == ["intervals.pdf", "confusion.pdf"]
    assert notes == ["a (external) has no curve: it has no probabilities."]


def test_the_plots_show_the_boards_numbers():
    selection = of(run("a", 0.9, folds=3), run("b", 0.6, folds=3))
    drawn = {plot.name: plot.figure for plot in plots(selection)}
    for at, row in enumerate(selection.board.rows):
        for plot, name in (("roc", "auroc"), ("precision_recall", "auprc")):
            x, y = drawn[plot].axes[0].lines[at].get_data()
            assert np.trapezoid(y, x) == pytest.approx(row.scores[name].mean, abs=1e-6)
            assert f"{100 * np.trapezoid(y, x):.2f}" in drawn[plot].legends[0].texts[at].get_text()
        shares = drawn["confusion"].axes[at].images[0].get_array()
        assert shares[1, 1] == pytest.approx(100 * row.scores["recall"].mean, abs=1e-3)
        bar = drawn["intervals"].axes[0].lines[2 * at].get_xdata()
        assert bar == pytest.approx(100 * np.array(row.interval))


def test_a_published_row_without_predictions_has_the_plots_that_its_scores_allow():
    withheld = publishable(Entry.of(run("a", access="restricted")))
    selection = select([], [], [Ledger(Path(), [], [], [withheld])], None)
    assert [plot.name for plot in plots(selection)] == ["intervals", "reliability", "confusion"]
    assert "There were 2 folds." in prose(selection)
    assert "took the published scores of a, whose predictions are withheld" in prose(selection)


def test_an_external_pair_names_both_corpora_and_its_score_at_home():
    selection = published("bonn_to_delhi", "majority")
    assert cells(selection)["Majority class"]["At home"]
    assert re.search(
        r"Bonn .*@andrzejak2001.* for fitting, and .*Delhi .*@swami2016", prose(selection)
    )


def test_a_manifest_is_found_by_its_data_and_scored_by_person(bench, without_plots):
    paper = ["report", "paper", "--manifest", "study.csv", "--out", "p"]
    study(lambda n: ["ad", "control"][WHO[n] % 2])
    bench("run", "--manifest", "study.csv", "--model", "majority", "--seeds", "1")
    bench(*paper)
    text = Path("p/methods.md").read_text()
    assert "We tested 30 people" in text
    assert "stratified 5-fold, with each person" in text
    assert "By sample" in Path("p/table.tex").read_text()
    study(lambda n: ["ad", "control"][WHO[n] // 2 % 2])
    assert "no run of own_study with this data" in bench(*paper, status=2)


def test_a_regression_plots_its_predictions(bench):
    study(lambda n: WHO[n] + 0.5, x1=lambda n: NOISE[n])
    bench("run", "--manifest", "study.csv", "--regression", "--model", "majority", "--seeds", "1")
    selection = of(*Store(Path("results")).runs())
    _, predicted = plots(selection)
    truth, output = predicted.figure.axes[0].collections[0].get_offsets().T
    rmse = f"{np.sqrt(np.mean((truth - output) ** 2)):.3f}"
    assert rmse in cells(selection)["Training mean"]["RMSE"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--task bon", "Did you mean bonn"),
        ("--task adress", "There is no run of adress"),
        ("--task toy c", "no run of 'c'"),
        ("--task toy smoky", "it is a smoke run"),
        ("--task toy --metric rmse", "no score of these rows named 'rmse'"),
        ("--task toy a --name b B", "no chosen row 'b'"),
        ("--task toy --name a b", "Two rows would be named 'b'"),
        ("--task toy --protocol other", "no row under the protocol other"),
    ],
)
def test_a_bad_call_writes_nothing(bench, words, message):
    smoke = run("smoky", identity={"profile": "smoke"})
    save(Store(Path("results")), run("a", seeds=1), run("b", seeds=1), smoke)
    assert message in bench("report", "paper", *words.split(), "--out", "p", status=2)
    assert not Path("p").exists()


def test_published_rows_do_not_stand_in_for_an_unfinished_run():
    theirs = Ledger(Path(), [], [], [Entry.of(run("a"))])
    with pytest.raises(BenchError, match="smoke run"):
        select([], [run("b", identity={"profile": "smoke"})], [theirs], None)


@pytest.mark.parametrize(
    ("model", "record", "name"),
    [
        ("tfidf_logreg", {}, "TF-IDF logistic regression"),
        ("egemaps_svm", {}, "eGeMAPS SVM"),
        ("roberta_probe", {"overrides": {"c": 3}}, "RoBERTa probe (c=3)"),
        ("stacked", {"overrides": {"a.encoder": f"org/mpnet@{'0' * 40}"}}, "Stacked (mpnet)"),
        ("tfidf_logreg", {"target": Target(name="score")}, "TF-IDF linear model"),
        ("spectral_svm", {"name": "my_svm"}, "my_svm"),
    ],
)
def test_a_row_has_a_readable_name(model, record, name):
    assert row_name(Entry.of(run(model, seeds=1, **record))) == name


def test_a_metric_has_a_readable_name():
    names = map(metric_name, ["f1_macro", "class_recall:a_b", "pearson"])
    assert list(names) == ["macro F1", "recall of a_b", "Pearson"]
