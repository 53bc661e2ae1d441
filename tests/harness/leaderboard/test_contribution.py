import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path
from runpy import run_path

import pytest
import yaml
from simulated import run

import toys
from harness.registry import installed

ROOT = Path(__file__).parents[3]
new_rows = run_path(ROOT / ".github" / "new_rows.py")["main"]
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


@pytest.mark.slow
def test_the_workflows_pass_a_real_contribution_and_build_its_site(tmp_path, real_data):
    """Their own commands, in a clone that holds only what git keeps."""
    theirs, clone = tmp_path / "theirs", tmp_path / "clone"
    shutil.copytree(ROOT / ".github", theirs / ".github")
    shutil.copy(ROOT / ".gitignore", theirs)
    environment = os.environ | {
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
        "BENCH_DATA_DIR": str(real_data("bonn").parent),
        "RUNNER_TEMP": str(tmp_path),
    }

    def shell(script, folder):
        words = ["bash", "-e", "-c", script]
        return subprocess.check_output(words, cwd=folder, env=environment, text=True)

    def workflow(name, job):
        jobs = yaml.safe_load((ROOT / ".github/workflows" / name).read_text())["jobs"]
        return "".join(shell(step["run"], clone) for step in jobs[job]["steps"] if "run" in step)

    shell("git init --quiet && git config user.name A && git config user.email a@b.test", theirs)
    for model in "majority", "bandpower_logreg":
        shell(f"bench run --task bonn_a_e --model {model} --seeds 1", theirs)
        shell("bench leaderboard publish && git add . && git commit --quiet -m Publish", theirs)
    shell("git clone --quiet theirs clone", tmp_path)

    reproduced = re.findall(r"(\w+)-\w+ is reproduced", workflow("contribution.yml", "check"))
    assert reproduced == ["bandpower_logreg"]
    assert not list(clone.rglob("*.html"))
    workflow("site.yml", "build")
    assert "bonn_a_e" in (clone / "_site/models/bandpower_logreg.html").read_text()
