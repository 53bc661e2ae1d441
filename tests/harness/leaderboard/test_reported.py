import sys
from pathlib import Path

import pytest
from simulated import run

import toys
from harness import BenchError
from harness.leaderboard import build
from harness.leaderboard.formats import tables
from harness.leaderboard.formats.answer import literature_line
from harness.leaderboard.local import local_boards
from harness.leaderboard.reported import reported_tables
from harness.registry import Registry, built_in, installed
from harness.results.records import Tuning

TABLE = """
[[table]]
source = "A thesis, table 1"
protocol = "strict"
rows = [{ name = "Theirs", preset = "a", scores = { accuracy = "85.50 ± 1.00" } }]
"""


@pytest.fixture
def report(tmp_path, monkeypatch):
    """Installs the task `toy`, with the given text as its reported results."""
    (tmp_path / "toy_loader.py").touch()
    (tmp_path / "reported").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    task = toys.task(loader="toy_loader:load")
    monkeypatch.setitem(installed().tasks.specs, "toy", task)

    def write(text):
        (tmp_path / "reported" / "toy.toml").write_text(text, encoding="utf-8")
        return task

    return write


def test_every_built_in_file_is_valid_and_belongs_to_a_task():
    found = [task.name for task in built_in().tasks if reported_tables(task)]
    (plugins,) = sys.modules["harness_plugins"].__path__
    assert "bonn" in found
    assert found == sorted(path.stem for path in Path(plugins).glob("**/reported/*.toml"))


@pytest.mark.parametrize(
    ("ours", "distance"),
    [
        ({}, {"accuracy": -0.055}),
        ({"overrides": {"rate": 1}}, {}),
        ({"overrides": {"lexicon": "local@1"}, "only_supplies": True}, {"accuracy": -0.055}),
        ({"tuning": Tuning(trials=2, ranges={}, chosen={0: {}}, failed=0)}, {}),
        ({"identity": {"profile": "cpu"}}, {}),
    ],
)
def test_only_the_unchanged_preset_is_set_against_its_figure(report, ours, distance):
    report(TABLE)
    (board,) = local_boards([run("a", 0.8, seeds=1, **ours)])
    assert [(row.scores["accuracy"].printed, row.distance) for row in board.reported] == [
        ("85.50 ± 1.00", distance)
    ]
    assert len(board.rows) == 1


@pytest.mark.parametrize(
    "ours",
    [
        {"identity": {"protocol": "official"}},
        {"identity": {"protocol_version": 2}},
        {"synthetic": True},
    ],
)
def test_a_figure_appears_only_beside_its_protocol_and_real_data(report, ours):
    report(TABLE)
    assert local_boards([run("a", seeds=1, **ours)])[0].reported == []


def test_a_figure_that_is_not_comparable_names_its_preset_but_gets_no_distance(report):
    report(TABLE.replace("rows", 'comparable = false\nnote = "Another split."\nrows'))
    (board,) = local_boards([run("a", seeds=1)])
    (theirs,) = board.reported
    assert (theirs.preset, theirs.row, theirs.distance) == ("a", None, {})
    assert theirs.source == "A thesis, table 1 (not comparable)"
    assert board.reported_notes == {theirs.source: "Another split."}
    assert "cannot be set against" in literature_line(board)


def test_figures_come_best_first_and_each_row_keeps_one(report):
    scores = ['uar = "99"', 'accuracy = "9.5"', 'accuracy = "80"']
    rows = ", ".join(f'{{ name = "{n}", scores = {{ {s} }} }}' for n, s in enumerate(scores))
    report(f"{TABLE.partition('rows')[0]}rows = [{rows}]")
    table = tables.reported(local_boards([run("a", seeds=1)])[0], room=1)
    assert [row[:3] for row in table.rows] == [["2", "80", ""], ["1", "9.5", ""], ["0", "", "99"]]


@pytest.mark.parametrize(
    ("theirs", "position", "place"),
    [
        (60, "below", "20.00 points ahead of"),
        (80, "inside", "level with"),
        (85, "inside", "5.00 points behind"),
        (99, "above", "19.00 points behind"),
    ],
)
def test_the_best_row_is_set_against_the_best_comparable_figure(report, theirs, position, place):
    other_split = TABLE.replace("85.50", "100").replace("rows", "comparable = false\nrows")
    report(TABLE.replace("85.50", "50") + TABLE.replace("85.50", str(theirs)) + other_split)
    (board,) = local_boards([run("a", 0.5), run("unpublished", 0.8)])
    best = board.literature_best
    assert (best.theirs, best.ours, best.position) == (theirs / 100, 0.8, position)
    assert f"is {place} the literature's best" in literature_line(board)
    assert f"is {position} the interval of the best row" in literature_line(board)


def test_a_smaller_error_than_the_literatures_is_ahead_of_it(report):
    report(TABLE.replace('accuracy = "85.50 ± 1.00"', 'brier = "0.9"'))
    (board,) = local_boards([run("a", main_metric="brier")])
    assert "ahead of the literature's best" in literature_line(board)


@pytest.mark.parametrize(("by_fold", "ours"), [("true", "fold_mean"), ("false", "mean")])
def test_a_mean_over_folds_is_set_against_our_mean_over_folds(report, by_fold, ours):
    table = TABLE.replace('accuracy = "85.50 ± 1.00"', 'ece = "0.100"')
    report(table.replace("rows", f"by_fold = {by_fold}\nrows"))
    (board,) = local_boards([run("a", folds=5)])
    ece = board.rows[0].scores["ece"]
    assert ece.fold_mean > ece.mean + 0.05
    assert board.reported[0].distance == {"ece": pytest.approx(getattr(ece, ours) - 0.1)}


def test_fractions_are_read_as_printed(report):
    report(TABLE.replace("85.50 ± 1.00", "0.855").replace("rows", "fractions = true\nrows"))
    assert local_boards([run("a", seeds=1)])[0].reported[0].scores["accuracy"].value == 0.855


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("accuracy", "acuracy", "Did you mean accuracy"),
        ("accuracy", "rmse", "no metric of toy named 'rmse'"),
        ("strict", "loose", "no protocol 'loose'"),
        ("85.50 ± 1.00", "0.855", "fractions = true"),
        ("85.50 ± 1.00", "855.0", "over 100%"),
        ("85.50 ± 1.00", "85,50", "scores.accuracy"),
        ("preset", "model", "rows.0.model"),
        ("[[table]]", "[[table]", "line 2"),
    ],
)
def test_a_mistake_in_the_file_is_named(report, old, new, message):
    with pytest.raises(BenchError, match=f"(?s)toy.toml.*{message}"):
        reported_tables(report(TABLE.replace(old, new)))


def test_a_board_of_reported_results_says_how_to_fill_it(project, report, monkeypatch):
    plugins = Registry()
    plugins.tasks.specs["toy"] = report(TABLE)
    monkeypatch.setattr(build, "built_in", lambda: plugins)
    (project.root / "leaderboards").mkdir()  # as in a clone, it has no files
    shown = project.bench("leaderboard", "show", "--task", "toy")
    assert "85.50 ± 1.00" in shown
    assert "bench run --task toy --protocol strict --model features_logreg" in shown
    project.publish(run("a"))
    assert [(len(board.rows), len(board.reported)) for board in project.boards()] == [(1, 1)]


def test_a_board_says_when_its_protocol_has_moved_on(report, monkeypatch):
    newer = report("table = []").replace(protocols=(toys.STRICT.replace(version=2),))
    monkeypatch.setitem(installed().tasks.specs, "toy", newer)
    assert local_boards([run("a", seeds=1)])[0].newer_version == 2
