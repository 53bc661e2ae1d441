"""A published folder that has lost files."""

import gzip
import json
import shutil

import pytest
from simulated import run

DAMAGE = {
    "missing": lambda path: path.unlink(),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:50]),
    "edited": lambda path: path.write_bytes(gzip.compress(b"{}")),
}


def damage(project, name, how="missing"):
    (row,) = [row.id for row in project.boards()[0].rows if row.name == name]
    DAMAGE[how](project.file("ledger.json").parent / "rows" / f"{row}.json.gz")
    return row


def retract(project, row, status=0):
    return project.bench("leaderboard", "retract", row, "--reason", "Disk failure", status=status)


def ranked(project):
    return [row.name for row in project.boards()[0].rows]


@pytest.mark.parametrize("how", DAMAGE)
def test_a_row_is_retracted_without_its_file(project, how):
    project.publish(run("a", 0.9), run("b", 0.8))
    row = damage(project, "a", how)
    assert "retract" in project.bench("leaderboard", "build", status=2)
    retract(project, row)
    assert ranked(project) == ["b"]
    assert project.boards()[0].history[-1].reason == "Disk failure"
    project.bench("leaderboard", "build", "--check")
    assert "already retracted" in retract(project, row, status=2)
    assert "stays so" in project.bench("leaderboard", "publish")


def test_several_damaged_rows_are_retracted_in_turn(project):
    project.publish(run("a", 0.9), run("b", 0.8), run("c", 0.7))
    a, b = damage(project, "a"), damage(project, "b")
    assert b in retract(project, a, status=2)
    retract(project, b)
    assert ranked(project) == ["c"]


def test_the_only_row_of_a_board_is_retracted_without_its_file(project):
    project.publish(run("a"))
    retract(project, damage(project, "a"))
    project.bench("leaderboard", "build", "--check")
    project.publish(run("b"))
    assert ranked(project) == ["b"]


@pytest.mark.parametrize("retracted_before", [False, True])
def test_a_lost_row_does_not_bring_back_the_one_that_it_superseded(project, retracted_before):
    project.publish(run("a", 0.9), run("b", 0.8))
    project.publish(run("a", 0.9, seeds=4, day=2))
    (row,) = [row.id for row in project.boards()[0].rows if row.name == "a"]
    if retracted_before:
        retract(project, row)
    (project.file("ledger.json").parent / "rows" / f"{row}.json.gz").unlink()
    project.bench("leaderboard", "build", status=2)
    retract(project, row)
    assert ranked(project) == ["b"]


@pytest.mark.parametrize("also", [None, "rows", "board.json"])
def test_a_missing_ledger_stops_everything_that_would_lose_its_board(project, also):
    project.publish(run("a"))
    folder = project.file("ledger.json").parent
    (folder / "ledger.json").unlink()
    if also:
        shutil.move(folder / also, project.root)
    before = project.published()
    for command in (["build"], ["build", "--check"], ["publish"], ["verify"]):
        assert "ledger.json is missing" in project.bench("leaderboard", *command, status=2)
    assert "holds published" in project.bench("leaderboard", "site", "leaderboards", status=2)
    assert project.published() == before


def test_an_emptied_ledger_stops_the_build(project):
    project.publish(run("a"))
    project.file("ledger.json").write_text(json.dumps({"format": 1, "history": [], "tests": []}))
    assert "ends before revision 1" in project.bench("leaderboard", "build", status=2)
    assert ranked(project) == ["a"]
