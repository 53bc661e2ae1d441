import json
import re
import shutil

import pytest
from simulated import run

import toys
from harness import Recipe, Sample, Target
from harness.registry import installed


def test_show_labels_synthetic_boards_and_ranks_no_trial_run(project):
    smoke, validation = {"profile": "smoke"}, {"split": "validation"}
    project.store(run("a", synthetic=True), run("b", identity=smoke), run("c", identity=validation))
    shown = project.bench("leaderboard", "show", "--task", "toy")
    assert "SYNTHETIC DATA: toy" in shown
    assert "Not ranked: b on toy (strict): it is a smoke run" in shown
    (board,) = json.loads(project.bench("leaderboard", "show", "--task", "to*", "--json"))["local"]
    assert (board["synthetic"], [row["name"] for row in board["rows"]]) == (True, ["a"])


def test_publishing_into_a_new_folder_hides_no_installed_board(project, monkeypatch):
    project.publish(run("installed_model"), results="elsewhere")
    project.install(monkeypatch)
    for command in ("show", "verify"):
        assert "installed_model" in project.bench("leaderboard", command)

    project.publish(run("own_model"), results="own")
    for command in ("show", "verify"):
        printed = project.bench("leaderboard", command)
        assert (printed.count("installed_model"), printed.count("own_model")) == (1, 1)
        named = project.bench("leaderboard", command, "--published", "leaderboards")
        assert "installed_model" not in named


def test_a_later_revision_of_an_installed_board_takes_its_place(project, monkeypatch):
    project.publish(run("first"), results="elsewhere")
    project.install(monkeypatch)
    shutil.copytree("installed_boards", "leaderboards")
    project.publish(run("second"), results="elsewhere")
    for command in ("show", "verify"):
        assert len(re.findall(r"first(?! rows)", project.bench("leaderboard", command))) == 1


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


def test_a_label_shortens_a_checkpoint_that_the_command_keeps_whole(project):
    encoder = f"org/model@{'0123456789' * 4}"
    project.publish(run("a", overrides={"encoder": encoder, "lexicon": f"local@{encoder[-40:]}"}))
    (row,) = project.boards()[0].rows
    assert row.label == "a (model, lexicon=local@01234567)"
    assert encoder in row.command


def test_a_row_that_sets_a_value_which_is_never_stored_is_current(project, monkeypatch):
    class Trained(Recipe, toys.NearestMeanParams):
        pass

    spec = toys.model(params=Trained, values={"train_on": "both"})
    monkeypatch.setitem(installed().tasks.specs, "toy", toys.task())
    monkeypatch.setitem(installed().models.specs, "toy_model", spec)
    words = "--task toy --data . --model toy_model --seeds 1 --set train_on=train"
    project.bench("run", *words.split())
    project.bench("leaderboard", "publish")

    (row,) = json.loads(project.bench("leaderboard", "verify", "--json"))["rows"]
    assert row["changed"] == []


def test_a_row_of_chosen_members_is_current_until_one_of_them_changes(project, monkeypatch):
    models = installed().models.specs
    monkeypatch.setitem(installed().tasks.specs, "toy", toys.task())
    monkeypatch.setitem(models, "toy_model", toys.model())
    words = "--task toy --data . --model calibrated --seeds 1 --set members=toy_model"
    project.bench("run", *words.split(), "--set", "toy_model.noise=0.5")
    project.bench("leaderboard", "publish")

    def changed():
        return json.loads(project.bench("leaderboard", "verify", "--json"))["rows"][0]["changed"]

    assert changed() == []
    monkeypatch.setitem(models, "toy_model", toys.model(version=2))
    assert changed() == ["version"]
    monkeypatch.delitem(models, "toy_model")
    assert changed() == ["one of its members is not installed"]
