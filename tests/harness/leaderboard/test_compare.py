import json

import pytest
from simulated import run

from harness import MetricSpec, compare
from harness.registry import installed

COMPARE = "compare", "--task", "toy"


def test_compare_gives_each_pair_in_the_order_asked(project):
    project.store(*(run(*each, folds=5) for each in {"a": 0.5, "b": 0.95, "c": 0.9}.items()))
    pairs = json.loads(project.bench(*COMPARE, "a", "b,c", "--also", "paired_t", "--json"))["pairs"]
    assert [(p["a"], p["b"], p["winner"]) for p in pairs] == [
        ("a", "b", "b"),
        ("a", "c", "c"),
        ("b", "c", None),
    ]
    assert pairs[0]["difference"] == pytest.approx(-0.45)
    assert pairs[0]["interval"][0] < -0.45 < pairs[0]["interval"][1] < 0
    assert pairs[0]["p_value"] < 0.001 < 0.05 < pairs[2]["p_value"]
    assert pairs[2]["aso_eps_min"] < 0.5  # ASO ignores the test set's size, and does not decide
    assert pairs[2]["paired_t"] == pytest.approx(pairs[2]["p_value"], rel=0.01)
    assert "b is better than a, by 45.00 points in accuracy." in project.bench(*COMPARE, "a", "b")


def test_compare_labels_synthetic_data_and_explains_a_missing_verdict(project):
    project.store(run("a", seeds=1, synthetic=True), run("b", synthetic=True))
    printed = project.bench(*COMPARE, "a", "b")
    assert printed.startswith("SYNTHETIC DATA")
    assert "no verdict on a and b: one seed" in printed


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["plain"], "two or more"),
        (["plain", "PLAIN"], "two or more"),
        (["plain", "plan"], "Did you mean plain"),
        (["plain", "varied"], "several variants"),
        (["plain", "trial"], "smoke run"),
        (["plain", "apart"], "different protocols"),
    ],
)
def test_compare_never_guesses(project, words, message):
    project.store(
        run("plain", seeds=1),
        *(run("varied", seeds=1, overrides={"rate": rate}) for rate in (1, 2)),
        run("trial", seeds=1, identity={"profile": "smoke"}),
        run("apart", seeds=1, identity={"protocol": "official"}),
    )
    assert message in project.bench(*COMPARE, *words, status=2)


def test_any_metric_can_decide_in_its_own_direction(project):
    a, b = run("a", 0.95), run("b", 0.6)
    project.store(a, b)
    (by_error,) = json.loads(project.bench(*COMPARE, "b", "a", "--metric", "brier", "--json"))[
        "pairs"
    ]
    assert (by_error["winner"], by_error["difference"] > 0) == ("a", True)

    (by_class,) = compare("toy", "a", "b", metric="class_recall:ill").pairs
    (by_recall,) = compare("toy", "a", "b", metric="recall").pairs
    assert by_class == by_recall | {"sentence": by_class["sentence"]}
    assert by_class["sentence"].endswith("in class_recall:ill.")


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        ("class_f1", "class_f1:well, class_f1:ill"),
        ("rmse", "does not score this task"),
        ("aurok", "Did you mean auroc"),
        ("evaluate:mse", "whether higher is better"),
        ("auroc", "give no auroc"),
    ],
)
def test_a_metric_that_cannot_decide_is_refused(project, metric, message):
    project.store(run("a"), run("b", external="labels"))
    assert message in project.bench(*COMPARE, "a", "b", "--metric", metric, status=2)


def test_aso_is_over_folds_and_corrected_for_as_many_comparisons_as_asked(project):
    project.store(
        *(run(n, a, seeds=1, samples=200, folds=10) for n, a in [("a", 0.83), ("b", 0.8)])
    )
    one, many = (compare("toy", "a", "b", comparisons=n).pairs[0]["aso_eps_min"] for n in (1, 20))
    assert 0 < one < many
    assert "corrected for 20" in project.bench(*COMPARE, "a", "b", "--comparisons", "20")


def test_an_empty_column_is_not_shown(project):
    project.publish(run("a", 0.9, seeds=2, folds=1), run("b", 0.7, seeds=2, folds=1))
    pages = [project.file(name).read_text() for name in ("board.md", "board.html", "models/a-*")]
    for text in [project.bench(*COMPARE, "a", "b"), *pages]:
        assert "95% interval" in text
        assert "ASO" not in text


def test_a_published_row_is_compared_as_its_run_would_be_and_is_labelled(project, monkeypatch):
    theirs, ours = run("theirs", 0.95), run("ours", 0.6)
    project.publish(theirs, run("ours", 0.9, day=2), results="elsewhere")
    project.install(monkeypatch)
    project.store(ours)
    project.store(ours, theirs, results="both")

    found, local = (
        compare("toy", "ours", "theirs"),
        compare("toy", "ours", "theirs", results="both"),
    )
    assert found.pairs == local.pairs
    assert found.pairs[0]["difference"] == pytest.approx(-0.35)
    assert found.caveats == ["theirs: the published row theirs."]


def test_no_published_row_stands_in_for_other_data_or_an_unfinished_run(project):
    project.publish(run("a"), run("b"), results="elsewhere")
    project.store(run("c", identity={"data_fingerprint": "e" * 32}))
    assert "different data" in project.bench(*COMPARE, "a", "c", status=2)
    project.store(run("b", identity={"profile": "smoke"}))
    assert "smoke run" in project.bench(*COMPARE, "a", "b", status=2)


def test_withheld_rows_have_the_verdict_of_their_board_and_no_other(project):
    private = {"access": "restricted"}
    project.publish(run("a", 0.95, **private), run("b", 0.6, **private), results="elsewhere")
    project.store(run("c", **private))
    a_b, a_c, _ = compare("toy", "a", "b", "c").pairs
    assert (a_b["winner"], a_c["winner"]) == ("a", None)
    assert "withheld" in a_c["no_verdict"]
    assert compare("toy", "a", "b", metric="uar").pairs[0]["p_value"] is None


def test_a_row_that_is_not_above_chance_beats_none(project):
    project.publish(run("coin", 0.5, samples=200), run("worse", 0.2, samples=200))
    (pair,) = compare("toy", "coin", "worse").pairs
    assert pair["p_value"] < 0.001
    assert pair["winner"] is None
    assert "shows no skill" in pair["sentence"]
    assert [row.standing for row in project.boards()[0].rows] == ["best", "untested"]
    assert "Above chance: 0 of 2 rows" in project.file("board.md").read_text()


def test_a_board_gives_each_rows_gap_and_possible_ranks(project):
    accuracies = {"a": 0.95, "b": 0.94, "c": 0.7}
    project.publish(
        *(run(*each, samples=200) for each in accuracies.items()),
        run("d", 0.6, seeds=1, samples=200),
    )
    (board,) = project.boards()
    assert [row.possible_ranks for row in board.rows] == [(1, 3), (1, 3), (3, 4), None]
    low, high = (100 * end for end in board.pairs[0].interval)
    page = project.file("board.md").read_text()
    assert f"| b | 1 to 3 | -1.00 | {-high:.2f} to {-low:.2f} |" in page
    assert "| not separated |" in page


def test_chance_is_tested_in_the_metric_that_is_compared(project):
    timid, flat = run("timid", 0.95, samples=200), run("flat", samples=200)
    for unit in timid.units.values():  # it ranks well, but never predicts "ill"
        unit.output[:] = [[1 - ill / 3, ill / 3] for _, ill in unit.output]
    for unit in flat.units.values():
        unit.output[:] = [[0.7, 0.3]] * len(unit.output)
    project.store(timid, flat)

    assert compare("toy", "timid", "flat").chance["timid"].not_above
    by_rank = compare("toy", "timid", "flat", metric="auroc")
    assert (by_rank.pairs[0]["winner"], by_rank.chance["timid"].not_above) == ("timid", False)


def test_a_metric_that_raises_says_why(project, monkeypatch):
    broken = MetricSpec(name="broken", summary="", function="math:sqrt")
    monkeypatch.setitem(installed().metrics.specs, "broken", broken)
    project.store(run("a"), run("b"))
    assert "raised TypeError" in project.bench(*COMPARE, "a", "b", "--metric", "broken", status=2)
