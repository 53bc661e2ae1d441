"""Mean ranks over tasks: on the site, and from `bench compare`."""

import json

import pytest
from simulated import run

from harness import BenchError, compare, compare_tasks
from harness.leaderboard.formats.overall import lead, omissions
from harness.leaderboard.local import local_boards
from harness.leaderboard.overall import overall_rankings

BONN = "bonn", "bonn_a_e", "bonn_ab_cd"


def runs(task, accuracies, protocol="strict", **record):
    """Deterministic models, of which `shortcut` is a floor."""
    identity = {"task": task, "protocol": protocol} | record.pop("identity", {})
    settings = {"seeds": 1, "samples": 40, "deterministic": True, "identity": identity} | record
    return [
        run(name, accuracy, floor=name == "shortcut", **settings)
        for name, accuracy in accuracies.items()
    ]


def overall(*some_runs):
    (found,) = overall_rankings(local_boards(each for some in some_runs for each in some))
    return found


def mean_ranks(ranks):
    return {each.row: each.mean_rank for each in ranks}


def test_a_corpus_counts_once_however_many_tasks_it_has():
    (ranking,) = overall(
        *(runs(task, {"a": 0.9, "b": 0.8}) for task in BONN),
        *(runs(task, {"a": 0.8, "b": 0.9}) for task in ("mumtaz", "ds004504")),
    ).rankings
    assert mean_ranks(ranking.ranks) == pytest.approx({"b": 4 / 3, "a": 5 / 3})
    assert len(ranking.corpora) == 3


def test_leaky_protocols_floors_and_boards_that_a_floor_leads_do_not_count():
    found = overall(
        runs("bonn", {"a": 0.9, "shortcut": 0.85, "b": 0.8}),
        runs("bonn", {"a": 0.6, "b": 1}, "published"),
        runs("ds004504", {"a": 0.6, "b": 1}, "leaky_windows"),
        runs("mumtaz", {"shortcut": 0.95, "b": 0.9, "a": 0.6}),
        runs("guinea_bissau", {"a": 0.6, "b": 1}, synthetic=True),
    )
    (ranking,) = found.rankings
    assert mean_ranks(ranking.ranks) == {"a": 1, "b": 2}
    synthetic, confounded = omissions(found)
    assert "guinea_bissau does not count: its data is synthetic" in synthetic
    assert "mumtaz does not count: no model scores above the floor shortcut" in confounded


def test_models_are_ranked_only_among_those_that_ran_the_same_tasks():
    found = overall(
        runs("bonn", {"once": 1, "local": 0.95, "a": 0.9, "b": 0.8}),
        runs("bonn_a_e", {"local": 0.95, "a": 0.9, "b": 0.8}),
        runs("mumtaz", {"a": 0.9, "b": 0.8}),
        runs("mumtaz", {"local": 0.5}, identity={"profile": "cpu"}),
    )
    assert [mean_ranks(each.ranks) for each in found.rankings] == [
        {"a": 1, "b": 2},
        {"local": 1, "a": 2, "b": 3},
    ]
    assert found.unshared == ["local (cpu)", "once"]


def test_each_kind_of_input_has_its_own_ranking_and_an_error_ranks_upwards():
    speech = runs("emodb", {"a": 0.3, "b": 1}, "published", main_metric="brier")
    boards = local_boards([*speech, *runs("bonn", {"a": 1, "b": 0.3})])
    found = {each.kind: mean_ranks(each.rankings[0].ranks) for each in overall_rankings(boards)}
    assert found == {"EEG": {"a": 1, "b": 2}, "Speech": {"b": 1, "a": 2}}


def test_the_possible_mean_ranks_are_those_that_the_verdicts_allow():
    (ranking,) = overall(
        runs("bonn", {"a": 1, "b": 1, "c": 0.3}),
        runs("mumtaz", {"a": 1, "b": 0.3, "c": 0.275}),
    ).rankings
    assert [(each.row, each.mean_rank, each.possible) for each in ranking.ranks] == [
        ("a", 1.25, (1, 1.5)),
        ("b", 1.75, (1.5, 2.5)),
        ("c", 3, (2.5, 3)),
    ]
    assert lead(ranking.ranks).endswith("These data support the lead over 1 of the 2 others.")


def test_a_row_that_the_first_beats_is_behind_though_untested_rows_widen_both_their_ranks():
    (ranking,) = overall(
        runs("bonn", {"a": 1, "d": 0.3}), runs("bonn", {"b": 0.9, "c": 0.8}, deterministic=False)
    ).rankings
    assert [each.possible for each in ranking.ranks] == [(1, 3), (1, 4), (1, 4), (2, 4)]
    assert [each.behind_first for each in ranking.ranks] == [False, False, False, True]


def test_rows_without_a_verdict_may_have_any_rank():
    (ranking,) = overall(runs("bonn", {"a": 1, "b": 0.3}, deterministic=False)).rankings
    assert [each.possible for each in ranking.ranks] == [(1, 2), (1, 2)]


def test_compare_gives_the_sites_mean_ranks_and_each_tasks_verdicts(project):
    every = [runs(task, {"a": 1, "b": 0.5}) for task in BONN] + [runs("mumtaz", {"a": 0.9, "b": 1})]
    project.store(*(each for some in every for each in some))
    words = "compare", "--task", "bonn*", "--task", "mumtaz", "a", "b"
    found = json.loads(project.bench(*words, "--json"))

    assert [(each["task"], each["corpus"]) for each in found["tasks"]] == [
        *((task, "bonn") for task in BONN),
        ("mumtaz", "mumtaz"),
    ]
    assert [each["pairs"][0]["winner"] for each in found["tasks"]] == ["a", "a", "a", None]
    on_site = overall(*every).rankings[0].ranks
    assert [(r["mean_rank"], r["possible"]) for r in found["ranks"]] == [
        (r.mean_rank, list(r.possible)) for r in on_site
    ]
    assert "a and b share the best mean rank" in project.bench(*words)
    frame = compare_tasks(["bonn", "mumtaz"], "a", "b").to_frame()
    assert frame.loc[0].tolist() == ["a", 1.5, 1, 1.5, 1, 2]


def test_p_is_corrected_over_all_the_tasks(project):
    for task in BONN:
        project.store(*runs(task, {"a": 1, "b": 0.825}))
    (alone,) = compare("bonn", "a", "b").pairs
    (among,) = compare_tasks(BONN, "a", "b").tasks["bonn"].pairs
    assert among["p_value"] == pytest.approx(3 * alone["p_value"], abs=1e-5)
    assert (alone["winner"], among["winner"]) == ("a", None)
    assert "not separated" in among["sentence"]


def test_a_leaky_protocol_is_compared_only_if_asked_for_and_is_then_labelled(project):
    project.store(*runs("bonn", {"a": 1, "b": 0.5}))
    project.store(*runs("bonn_a_e", {"a": 0.5, "b": 1}, "published"))
    by_default = compare_tasks("bonn*", "a", "b")
    assert (list(by_default.tasks), list(by_default.left_out)) == (["bonn"], ["bonn_a_e"])
    assert "Left out" in repr(by_default)
    with pytest.raises(BenchError, match="bonn_a_e, under its default protocol strict"):
        compare_tasks("bonn,bonn_a_e", "a", "b")
    assert "may be too high. (bonn_a_e)" in repr(
        compare_tasks("all", "a", "b", protocol="published")
    )


def test_compare_says_when_a_name_changes_its_meaning_or_the_data_is_synthetic(project):
    project.store(*runs("bonn", {"a": 1, "b": 0.5}))
    project.store(*runs("toy", {"a": 1, "b": 0.5}, identity={"profile": "cpu"}, synthetic=True))
    printed = project.bench("compare", "--task", "bonn,toy", "a", "b")
    assert "a is not the same on every task: a; a (cpu)." in printed
    assert "SYNTHETIC DATA: Mean rank over 2 tasks" in printed


def test_tasks_that_cannot_be_compared_are_refused(project):
    project.store(*runs("bonn", {"a": 1, "b": 0.5}))
    for tasks, message in [("bonn,bon", "Did you mean bonn"), ("emo*", "No task that matches")]:
        assert message in project.bench("compare", "--task", tasks, "a", "b", status=2)
    with pytest.raises(BenchError, match="compare_tasks"):
        compare(["bonn", "mumtaz"], "a", "b")
