import json
import re

import pytest
from simulated import run

import toys
from harness import Sample, Target
from harness.leaderboard import build
from harness.registry import installed

COMPARE = "compare", "--task", "toy"


def test_show_labels_synthetic_boards_and_ranks_no_trial_run(project):
    smoke, validation = {"profile": "smoke"}, {"split": "validation"}
    project.store(run("a", synthetic=True), run("b", identity=smoke), run("c", identity=validation))
    shown = project.bench("leaderboard", "show", "--task", "toy")
    assert "SYNTHETIC DATA: toy" in shown
    assert "Not ranked: b on toy (strict): it is a smoke run" in shown
    (board,) = json.loads(project.bench("leaderboard", "show", "--task", "to*", "--json"))["local"]
    assert (board["synthetic"], [row["name"] for row in board["rows"]]) == (True, ["a"])


def test_show_falls_back_on_the_boards_that_came_with_bench(project, monkeypatch):
    project.publish(run("shipped_model"), results="elsewhere")
    (project.root / "leaderboards").rename(project.root / "some_package")
    monkeypatch.syspath_prepend(project.root)
    monkeypatch.setattr(build, "SHIPPED", "some_package")
    assert "shipped_model" in project.bench("leaderboard", "show")


def test_show_cuts_a_published_board_to_its_leaders_unless_its_task_is_named(project):
    accuracies = {"first": 0.95, "second": 0.9, "third": 0.85, "fourth": 0.8}
    floors = run("shortcut", 0.7, floor=True), run("guess", 0.5, floor=True)
    project.publish(*(run(*each) for each in accuracies.items()), *floors, results="elsewhere")
    brief = project.bench("leaderboard", "show")
    assert re.findall(r" (\d) +([a-z]+) ", brief) == [
        ("1", "first"),
        ("2", "second"),
        ("3", "third"),
        ("5", "shortcut"),
    ]
    assert "fourth" in project.bench("leaderboard", "show", "--task", "toy")


def test_show_names_the_nearest_task(project):
    assert "Did you mean bonn" in project.bench("leaderboard", "show", "--task", "bon", status=2)


def test_of_equal_best_rows_the_one_that_can_be_tested_gives_the_verdicts(project):
    project.publish(run("a", 1.0, seeds=1), run("b", 1.0), run("c", 0.5))
    standings = [(row.name, row.standing) for row in project.boards()[0].rows]
    assert standings == [("b", "best"), ("a", "best"), ("c", "behind")]


def test_equal_scores_share_a_rank(project):
    project.publish(run("a", 0.8), run("b", 0.8), run("c", 0.7, seeds=1))
    standings = [(row.rank, row.standing) for row in project.boards()[0].rows]
    assert standings == [(1, "best"), (1, "best"), (3, "untested")]


def test_compare_gives_each_pair_in_the_order_asked(project):
    c = run("c", 0.9)
    c.units.update(run("c", 0.88, seeds=1).units)  # ASO needs a score that varies
    project.store(run("a", 0.5), run("b", 0.95), c)
    pairs = json.loads(project.bench(*COMPARE, "a", "b,c", "--also", "paired_t", "--json"))["pairs"]
    assert [(p["a"], p["b"], p["winner"]) for p in pairs] == [
        ("a", "b", "b"),
        ("a", "c", "c"),
        ("b", "c", None),
    ]
    assert pairs[0]["difference"] == pytest.approx(-0.45)
    assert pairs[0]["interval"][0] < -0.45 < pairs[0]["interval"][1] < 0
    assert pairs[0]["p_value"] < 0.001 < 0.05 < pairs[2]["p_value"]
    assert pairs[2]["aso_eps_min"] == 0  # ASO sees only seeds, and does not decide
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


def test_the_lowest_error_ranks_first(project):
    project.publish(run("a", 0.3, main_metric="brier"), run("b", 1, main_metric="brier"))
    standings = [(row.name, row.standing) for row in project.boards()[0].rows]
    assert standings == [("b", "best"), ("a", "behind")]


def test_a_regression_is_published_with_the_score_it_had(project):
    samples = [Sample({"features": [n], "text": str(n)}, n / 7) for n in range(30)]
    task = toys.task(samples, target=Target(name="score"), auxiliary=(), main_metric="rmse")
    ours = toys.run(project.root / "results", task, installed().models["majority"]).run
    project.bench("leaderboard", "publish")
    (row,), pooled = project.boards()[0].rows, ours.predictions(0)
    rmse = ((pooled.output - pooled.truth) ** 2).mean() ** 0.5
    assert row.scores["rmse"].mean == pytest.approx(rmse, abs=2e-6)
    assert row.interval[0] < rmse < row.interval[1]
    assert (row.floor, row.confusion, row.reliability) == (True, None, [])


def test_verify_notices_a_changed_plugin_and_reruns_a_row(project, monkeypatch):
    plugins = installed()
    monkeypatch.setitem(plugins.tasks.specs, "toy", toys.task())
    monkeypatch.setitem(plugins.models.specs, "toy_model", toys.model())
    toys.run(project.root / "results")
    project.bench("leaderboard", "publish")

    def listed():
        return json.loads(project.bench("leaderboard", "verify", "--json"))["rows"][0]

    rerun = "leaderboard", "verify", listed()["id"], "--data", "."
    assert listed()["changed"] == []
    assert "is reproduced" in project.bench(*rerun)

    plugins.models.specs["toy_model"] = toys.model(values={"noise": 3})
    assert listed()["changed"] == ["parameters"]
    assert "NOT reproduced" in project.bench(*rerun, status=1)

    plugins.models.specs["toy_model"] = toys.model(plugins.models["majority"].implementation)
    assert listed()["changed"] == []
    plugins.models.specs["toy_model"] = toys.model(version=2)
    assert listed()["changed"] == ["version"]

    plugins.models.specs["toy_model"] = toys.model()
    for protocol in (toys.STRICT.replace(version=2), toys.OFFICIAL):
        plugins.tasks.specs["toy"] = toys.task(protocols=(protocol,))
        assert listed()["changed"] == ["protocol"]

    plugins.tasks.specs["toy"] = toys.task(toys.samples(40))
    assert "not those" in project.bench(*rerun, status=2)


def test_a_row_names_only_what_was_changed_in_a_member_and_can_be_rerun(project, monkeypatch):
    monkeypatch.setitem(installed().tasks.specs, "toy", toys.task())
    words = "--task toy --data . --model stacked --seeds 1 --set tfidf_logreg.c=0.5"
    project.bench("run", *words.split(), "--set", "text_probe=null", "--set", "roberta_probe=null")
    project.bench("leaderboard", "publish")

    (row,) = project.boards()[0].rows
    assert row.label == "stacked (tfidf_logreg.c=0.5, text_probe=null, roberta_probe=null)"
    assert "--set tfidf_logreg.c=0.5 " in row.command
    assert json.loads(project.bench("leaderboard", "verify", "--json"))["rows"][0]["changed"] == []
    assert "is reproduced" in project.bench("leaderboard", "verify", row.id, "--data", ".")


def test_a_label_shortens_a_revision_that_the_command_keeps_whole(project):
    encoder = f"org/model@{'0123456789' * 4}"
    project.publish(run("a", overrides={"encoder": encoder}))
    (row,) = project.boards()[0].rows
    assert row.label == "a (encoder=org/model@01234567)"
    assert encoder in row.command
