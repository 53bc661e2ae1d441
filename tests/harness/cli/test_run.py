"""`bench run`, as a user calls it."""

import json
import subprocess
import sys
import time

import pytest

from harness.cli import main


@pytest.fixture(scope="module")
def stand_in(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bonn")
    assert main(["data", "synth", "bonn", str(folder)]) == 0
    return folder


@pytest.fixture
def bench(stand_in, tmp_path, capsys):
    """Runs on the Bonn stand-in, and gives the exit status, the output and the error output."""

    def call(line):
        capsys.readouterr()
        places = ["--data", str(stand_in), "--results", str(tmp_path / "results")]
        status = main(["run", "--task", "bonn", "--seeds", "1", *places, *line.split()])
        return status, *capsys.readouterr()

    return call


def test_json_is_the_only_output_and_a_second_run_is_cached(bench):
    status, out, err = bench("--model spectral_svm,majority --json")
    svm, majority = json.loads(out)["runs"]

    assert status == 0
    assert "bonn spectral_svm: 10 units to compute" in err
    assert "fold" not in err
    assert "\x1b" not in err  # plain lines, as this is no terminal
    assert svm["metrics"]["accuracy"]["mean"] > 0.75
    assert (majority["metrics"]["accuracy"]["mean"], majority["metrics"]["accuracy"]["std"]) == (
        0.4,
        None,
    )
    expected = {"task": "bonn", "protocol": "strict", "model": "spectral_svm", "profile": "paper"}
    counts = {"n_samples": 100, "units_computed": 10, "units_cached": 0, "units_failed": 0}
    assert (expected | counts).items() <= svm.items()

    [again] = json.loads(bench("--model spectral_svm --json")[1])["runs"]
    assert (again["units_computed"], again["units_cached"]) == (0, 10)
    assert again["metrics"] == svm["metrics"]


def test_the_table_labels_stand_ins_partial_runs_and_overrides(bench):
    _, out, _ = bench("--model spectral_svm --folds 0,1 --split validation --set c=2")
    assert "SYNTHETIC DATA, scored on validation, 2 of 10 folds, c=2.0" in out


def test_a_dry_run_shows_the_plan_and_writes_nothing(bench, tmp_path):
    plan = json.loads(bench("--model eeg_cnn,darts_bert_bl* --dry-run --json")[1])

    assert [(run["model"], run["units_to_compute"]) for run in plan["runs"]] == [("eeg_cnn", 10)]
    assert "needs audio and text" in plan["skipped"][0]["reason"]
    assert (
        "skipped on bonn: darts_bert_block" in bench("--model eeg_cnn,darts_bert_bl* --dry-run")[2]
    )
    assert not (tmp_path / "results").exists()


def test_a_failed_unit_gives_status_1_and_no_score(bench):
    status, out, err = bench("--model eeg_cnn,majority --folds 0 --set group_lr.typo=1 --json")
    failed, sound = json.loads(out)["runs"]

    assert (status, failed["units_failed"], failed["metrics"]) == (1, 1, {})
    assert sound["metrics"]
    assert "no parameter group 'typo'" in err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--model majority,darts_bert_block", "needs audio and text, but bonn has only eeg"),
        ("--model spectral_smv", "Did you mean spectral_svm"),
        ("--model eeg_cnn --set epoch=2", "Did you mean epochs"),
        ("--model eeg_cnn --set epochs=0", "epochs: Input should be greater than 0"),
        ("--model majority --protocol publishd", "Did you mean published"),
        ("--model majority --folds 10", "folds 0 to 9"),
        ("--model majority --device cuda:99", "no device 'cuda:99'"),
        ("--model majority --data nowhere", "nothing at nowhere"),
        ("--model majority,eeg_cnn --name mine", "needs one model"),
    ],
)
def test_a_bad_call_gives_status_2_and_a_message_before_any_work(bench, tmp_path, line, message):
    status, out, err = bench(line)

    assert (status, out) == (2, "")
    assert message in err
    assert not (tmp_path / "results").exists()


def test_without_the_corpus_it_says_how_to_obtain_and_register_it(capsys):
    assert main(["run", "--task", "adress", "--model", "darts_bert_block", "--seeds", "5"]) == 2
    message = capsys.readouterr().err
    assert "DementiaBank" in message
    assert "bench data add adress PATH" in message


def test_a_killed_run_ends_with_the_scores_of_an_undisturbed_one(bench, stand_in, tmp_path):
    line = "--model eeg_cnn --set epochs=2 --folds 0,1,2,3 --threads 1 --json"
    killed = tmp_path / "killed"
    command = [sys.executable, "-m", "harness", "run", "--task", "bonn", "--seeds", "1"]
    with subprocess.Popen(
        [*command, "--data", stand_in, "--results", killed, *line.split()]
    ) as process:
        while process.poll() is None and not list(killed.rglob("*.unit.json")):
            time.sleep(0.01)
        process.kill()
    [resumed] = json.loads(bench(f"{line} --results {killed}")[1])["runs"]
    [undisturbed] = json.loads(bench(line)[1])["runs"]

    assert 0 < resumed["units_cached"] < 4
    assert resumed["metrics"] == undisturbed["metrics"]
