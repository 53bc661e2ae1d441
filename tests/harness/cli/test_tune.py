"""`bench tune`, as a user calls it."""

import json
import shlex
from argparse import ArgumentTypeError

import pytest
import tunable
from manifests import posts, write_csv

import toys
from harness import Range
from harness.cli import main
from harness.cli.tune import _range
from harness.leaderboard.ledger import Ledger
from harness.leaderboard.local import entries_by_board, local_boards
from harness.leaderboard.verify import changes, rerun
from harness.registry import installed
from harness.results.store import Store
from harness.tracking.runs import public_entry, run_document
from harness.tracking.upload import UploadSummary

TUNE = "tune --task toy --model toy_model --data . --trials 3 --range sharpness=0.1..10:log"


@pytest.fixture
def bench(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(installed().tasks.specs, "toy", tunable.task())
    monkeypatch.setitem(installed().models.specs, "toy_model", tunable.MODEL)

    def call(line, status=0):
        capsys.readouterr()
        assert main(shlex.split(line)) == status
        return capsys.readouterr()

    return call


def test_a_fold_may_choose_a_default_that_is_not_stored(bench, tmp_path):
    write_csv(tmp_path / "posts.csv", posts(40))
    line = "tune --manifest posts.csv --model calibrated --seeds 1 --folds 0"
    assert "tfidf_logreg" in bench(f"{line} --range members=tfidf_logreg,majority").out


def test_the_row_is_marked_in_a_run_on_a_board_and_in_a_comparison(bench):
    out = bench(TUNE).out
    bench("run --task toy --model toy_model --data .")

    assert "Trial units: 9 computed, 0 cached, 0 failed." in out
    assert "chose trial" in out
    assert "tuned in 3 trials a fold" in out
    assert "tuning trials" in bench("leaderboard show --task toy").out
    compared = bench("compare --task toy toy_model toy_model_tuned").out
    assert "toy_model_tuned: tuned in 3 trials a fold." in compared


def test_the_rows_command_gives_the_same_row(bench, tmp_path):
    line = f"{TUNE} --range column=0,1 --set fails_on=nothing --name toy_model --json"
    [first] = json.loads(bench(line).out)["runs"]
    [[row]] = (board.rows for board in local_boards(Store(tmp_path / "results").runs()))
    again = json.loads(bench(f"{row.command.removeprefix('bench')} --data . --json").out)

    assert (again["runs"][0]["key"], again["runs"][0]["name"]) == (first["key"], "toy_model")
    assert (again["search"]["units_cached"], again["runs"][0]["units_cached"]) == (9, 6)
    assert first["tuning"] == row.tuning.model_dump(mode="json")
    assert list(first["tuning"]["chosen"]) == ["0", "1", "2"]


def test_a_published_row_can_be_verified_and_is_not_set_against_the_literature(bench, tmp_path):
    bench(f"{TUNE} --name toy_model")
    runs = Store(tmp_path / "results").runs()
    [[entry]] = entries_by_board(runs).values()
    ledger = Ledger.open(tmp_path / entry.board.folder)
    ledger.add([entry])
    ledger.save()
    [published] = Ledger.open(ledger.folder).entries

    assert published.record.tuning == entry.record.tuning
    assert changes(published, installed()) == []
    assert rerun(published, installed(), tmp_path).differences == []

    assert not entry.record.is_as_published
    assert entry.record.model_copy(update={"tuning": None}).is_as_published


def test_wandb_gets_each_trial_as_unranked_and_the_row_as_tuned(bench, monkeypatch):
    sent = []
    monkeypatch.setattr(
        "harness.cli.report.upload", lambda runs: sent.extend(runs) or UploadSummary()
    )
    bench(f"{TUNE} --wandb")
    *trials, row = (run_document(public_entry(run)) for run in sent)

    assert [trial.title.split(" (")[0] for trial in trials] == [
        f"toy_model trial {n}" for n in range(3)
    ]
    assert all("unranked/accuracy" in trial.scores for trial in trials)
    assert "tuned in 3 trials a fold" in row.tags
    assert row.config["parameters"]["sharpness"] == "tuned"


@pytest.mark.slow
def test_workers_give_the_same_row(bench):
    alone, together = (
        json.loads(bench(f"{TUNE} --json --jobs {jobs} --results {jobs}").out) for jobs in (1, 2)
    )
    assert alone == together


def test_failed_trials_are_reported_with_status_1(bench):
    out, err = bench(f"{TUNE} --set fails_on=f0 --json", status=1)
    document = json.loads(out)

    assert (document["runs"], document["search"]["units_failed"]) == ([], 6)
    assert document["search"]["units"][-1]["error"] == "RuntimeError: out of memory"
    assert "6 of 9 trial units failed" in err
    assert "no row, as every trial failed in fold 1, 2" in err


def test_a_dry_run_lists_the_settings_and_writes_nothing(bench, tmp_path):
    out, err = bench("tune --task toy --model toy_model --data . --dry-run --json")

    assert sorted(trial["values"]["column"] for trial in json.loads(out)["trials"]) == [0, 1]
    assert "only 2 different settings" in err
    assert not list(tmp_path.iterdir())


def test_several_models_are_refused(bench, monkeypatch):
    monkeypatch.setitem(installed().models.specs, "toy_other", toys.model(name="toy_other"))
    assert "one model at a time" in bench("tune --task toy --model toy_*", status=2).err


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1e-5..1e-2:log", Range(1e-5, 1e-2, log=True)),
        (" -1.5 .. 2 ", Range(-1.5, 2)),
        ("0.1..0.5", Range(0.1, 0.5)),
        ("mfb, mfh", ("mfb", "mfh")),
        ("8,16", (8, 16)),
        ('[["small"],["small","large"]]', (["small"], ["small", "large"])),
        ("../a,../b", ("../a", "../b")),
    ],
)
def test_ranges_as_they_are_typed(text, expected):
    assert _range(f"key={text}") == ("key", expected)


@pytest.mark.parametrize(
    "text", ["lr", "lr=", "lr=[]", "lr=2..1", "lr=0..1:log", "lr=0...5", "lr=0,1..0,5"]
)
def test_an_unclear_range_is_refused(text):
    with pytest.raises(ArgumentTypeError):
        _range(text)
