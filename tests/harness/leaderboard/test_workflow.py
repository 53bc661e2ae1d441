"""Contributing a result on real corpora, by the steps of the docs and of the workflows."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from runpy import run_path

import pytest
import yaml
from simulated import run

from harness.leaderboard.local import local_boards

ROOT = Path(__file__).parents[3]


def steps(workflow):
    """The shell commands of a workflow, as GitHub would read them."""
    jobs = yaml.safe_load((ROOT / ".github/workflows" / workflow).read_text())["jobs"]
    return [step["run"] for job in jobs.values() for step in job["steps"] if "run" in step]


@pytest.fixture
def shell(tmp_path, real_data):
    """Runs a script in a repository that holds one of the project's boards."""
    repository = tmp_path / "repository"
    shutil.copytree(ROOT / ".github", repository / ".github")
    shutil.copy(ROOT / ".gitignore", repository)
    for board in ROOT.glob("leaderboards/bonn_a_e/strict-*"):
        shutil.copytree(board, repository / board.relative_to(ROOT))
    variables = os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "BENCH_DATA_DIR": str(real_data("bonn").parent),
        "GIT_CONFIG_GLOBAL": os.devnull,
        **{
            f"GIT_{who}_{what}": "test"
            for who in ("AUTHOR", "COMMITTER")
            for what in ("NAME", "EMAIL")
        },
    }

    def call(*scripts, folder=repository):
        temporary = {"RUNNER_TEMP": str(folder.with_suffix(".temp"))}
        Path(*temporary.values()).mkdir(exist_ok=True)
        command = ["bash", "-e", "-c", "\n".join(scripts)]
        done = subprocess.run(
            command, cwd=folder, env=variables | temporary, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return call


@pytest.mark.slow
def test_a_contribution_passes_its_checks_and_reaches_the_site(shell, tmp_path):
    shell(
        "git init --initial-branch main && git add . && git commit -m Start",
        "git switch --create contribution",
        "bench run --task bonn_a_e --model spectral_svm --set c=0.3 --seeds 2 --name Stiff",
        "bench leaderboard publish",
        "git add . && git commit -m 'Add a row'",
        # GitHub checks out the merge of a pull request, in a clone that holds only what is tracked.
        "git switch main && git merge --no-ff contribution -m Merge && git clone . ../checkout",
    )
    checkout = tmp_path / "checkout"
    checked = shell(*steps("contribution.yml"), folder=checkout)
    (row,) = checkout.with_suffix(".temp").joinpath("rows").read_text().split()
    assert f"{row} is reproduced." in checked
    shell(*steps("site.yml"), folder=checkout)
    (page,) = checkout.glob("_site/bonn_a_e/strict-*/board.html")
    assert "Stiff" in page.read_text(encoding="utf-8")
    assert page.with_name("models").joinpath(f"{row}.html").exists()


def test_a_contribution_on_patients_passes_the_same_steps(project, real_data, capsys):
    """Within this process, which is quick enough for every run of the tests."""
    data = "--data", str(real_data("ds004504"))
    project.publish(run("a"), results="theirs")
    shutil.copytree("leaderboards", "before")
    call = "run --task ds004504 --model shortcut_demographics --seeds 1 --jobs 1"
    project.bench(*call.split(), *data)
    project.bench("leaderboard", "publish")
    project.bench("leaderboard", "build", "--check")
    run_path(ROOT / ".github/new_rows.py")["main"](Path("before"), Path("leaderboards"))
    (row,) = project.boards()[0].rows
    assert capsys.readouterr().out.split() == [row.id]
    assert "is reproduced" in project.bench("leaderboard", "verify", row.id, *data)
    assert row.n_scored == sum(map(sum, row.confusion)) == 65
    assert not any(b"sub-0" in content for content in project.published().values())


@pytest.mark.parametrize("access", ["open", "restricted"])
def test_people_with_several_samples_are_published_as_they_were_scored(project, access):
    by_sample = run("a", access=access)
    truth = [
        fold.model_copy(
            update={"people": [f"secret-{id_[-1]}-{number}" for id_ in fold.ids]},
        )
        for number, fold in enumerate(by_sample.record.truth)
    ]
    by_person = replace(by_sample, record=by_sample.record.model_copy(update={"truth": truth}))
    project.publish(by_person)
    (row,), (local,) = project.boards()[0].rows, local_boards([by_person])[0].rows
    assert (row.n_scored, row.by_sample.mean) == (20, 0.8)
    assert row.scores["accuracy"].mean > 0.8
    assert (row.scores["accuracy"], row.interval) == (local.scores["accuracy"], local.interval)
    assert not any(b"secret" in content for content in project.published().values())
