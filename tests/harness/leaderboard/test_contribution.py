import shutil
from pathlib import Path
from runpy import run_path

import pytest
from simulated import run

import toys
from harness.registry import installed

new_rows = run_path(Path(__file__).parents[3] / ".github" / "new_rows.py")["main"]
FOLDERS = Path("before"), Path("leaderboards")


@pytest.fixture
def project(project):
    project.publish(run("a"), results="theirs")
    shutil.copytree("leaderboards", "before")
    return project


def test_a_new_row_passes_only_with_the_code_that_computed_it(project, monkeypatch, capsys):
    models = installed().models.specs
    monkeypatch.setitem(models, "toy_model", toys.model())
    toys.run(project.root / "results")
    project.bench("leaderboard", "publish")
    new_rows(*FOLDERS)
    assert [line.partition("-")[0] for line in capsys.readouterr().out.split()] == ["toy_model"]
    models["toy_model"] = toys.model(values={"noise": 3})
    with pytest.raises(SystemExit, match="not computed by this code: parameters"):
        new_rows(*FOLDERS)
    models["toy_model"] = toys.model(version=2)
    with pytest.raises(SystemExit, match="not computed by this code: version"):
        new_rows(*FOLDERS)


def test_a_retraction_passes(project, capsys):
    project.bench("leaderboard", "retract", project.boards()[0].rows[0].id, "--reason", "A leak")
    new_rows(*FOLDERS)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("instead", [{}, {"identity": {"task": "another"}}])
def test_a_rewritten_or_deleted_ledger_fails_though_its_boards_are_fresh(project, instead):
    shutil.rmtree("leaderboards")
    project.publish(run("a", 0.99, **instead))
    project.bench("leaderboard", "build", "--check")
    with pytest.raises(SystemExit, match="its past was changed"):
        new_rows(*FOLDERS)
