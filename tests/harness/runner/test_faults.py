"""After any fault nothing is lost, nothing counts twice, and the scores are a clean run's."""

import os
import pickle
import random
import shutil
import signal
import sys
import time
from pathlib import Path

import psutil
import pytest
from commands import UNITS, counts, ended, is_gone, summary, until

from harness.cli import main
from harness.runner.execute import TRIES

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
def test_sigkill_at_random_moments_loses_nothing_and_leaves_no_worker(study, clean, seed):
    moments = random.Random(seed)
    study.set_fault("dawdle")
    for _ in range(3 if seed else 1):
        stored, before = study.outputs, len(study.starts)
        if len(stored) == UNITS:
            break
        command = study.start(f"--jobs {2 - seed % 2}")
        until(lambda before=before: len(study.starts) > before)
        workers = psutil.Process(command.pid).children(recursive=True)
        time.sleep(moments.uniform(0, 0.25))
        command.kill()
        until(lambda workers=workers: all(is_gone(worker.pid) for worker in workers))

        assert workers
        assert not {f"{start.unit}.unit.json" for start in study.starts[before:]} & set(stored)
    kept = len(study.outputs)
    done = study.run()

    assert counts(done) == (UNITS - kept, kept, 0)
    study.assert_as(clean, done)


@pytest.mark.parametrize(
    ("how", "options"),
    [
        (signal.SIGINT, ""),
        pytest.param(signal.SIGINT, "--jobs 2", marks=pytest.mark.slow),
        pytest.param(signal.SIGINT, "--debug", marks=pytest.mark.slow),
        pytest.param(signal.SIGKILL, "--jobs 2", marks=pytest.mark.slow),
    ],
)
def test_stopping_does_not_wait_for_a_unit_which_then_finds_its_scratch(study, clean, how, options):
    study.set_fault("hang")
    command = study.start(options)
    hanging = study.hanging()[0]
    command.send_signal(how)
    stopped = ended(command)
    until(lambda: is_gone(hanging.pid))

    if how == signal.SIGINT:
        assert stopped.status == 130
        assert stopped.err.endswith("Stopped. Repeat the command to go on from here.\n")
    assert "Traceback" not in stopped.err
    study.set_fault("")
    study.assert_as(clean, study.run())
    assert [start.resumed for start in study.starts if start.unit == hanging.unit] == [False, True]


def test_a_killed_worker_costs_no_unit_and_does_not_disturb_the_other(study, clean):
    study.set_fault("hang")
    command = study.start("--jobs 2", CUDA_VISIBLE_DEVICES="4,7")
    victim, bystander = study.hanging(2)
    os.kill(victim.pid, signal.SIGKILL)
    study.set_fault("")
    done = ended(command)

    assert counts(done) == (UNITS, 0, 0)
    study.assert_as(clean, done)
    assert [start.unit for start in study.starts].count(bystander.unit) == 1
    assert len(study.starts) == UNITS + 1
    assert {victim.gpus, bystander.gpus} == {"4", "7"}  # one GPU a worker
    assert len({start.pid for start in study.starts}) <= 4  # they stay warm


@pytest.mark.parametrize(
    ("fault", "options", "error", "tries"),
    [
        ("hang", "--timeout 3 --folds 0", "exceeded the timeout of 3 s", 1),
        pytest.param("raise", "", "ValueError: a bug", 1, marks=pytest.mark.slow),
        pytest.param("allocate", "", "MemoryError", 1, marks=pytest.mark.slow),
        pytest.param("die", "", "when memory runs out", TRIES, marks=pytest.mark.slow),
    ],
)
def test_a_unit_that_fails_lets_the_others_go_on(study, clean, fault, options, error, tries):
    folds = 1 if options else 2
    study.set_fault(fault)
    done = study.run(options)

    assert (done.status, counts(done)) == (1, (2 * folds, 0, folds))
    assert summary(done)["metrics"] == {}
    assert [error in failure["error"] for failure in study.failures] == [True] * folds
    assert len(study.hanging()) == folds * tries

    study.set_fault("")
    study.assert_as(clean, again := study.run())
    assert counts(again) == (UNITS - 2 * folds, 2 * folds, 0)


@pytest.mark.slow
def test_a_full_disk_stops_the_run_and_keeps_what_was_finished(study, clean):
    study.set_fault("fill the disk")
    done = study.run()

    assert done.status == 2
    assert "No space left on device" in done.err
    assert "Free some space first. Repeat the command" in done.err
    assert not list(study.results.rglob("*.partial"))

    study.set_fault("")
    study.assert_as(clean, again := study.run())
    assert counts(again) == (UNITS - 2, 2, 0)


@pytest.mark.slow
@pytest.mark.parametrize("kept", [0.5, 0])
def test_truncated_results_and_caches_are_made_again(study, clean, tmp_path, capsys, kept):
    study.run(BENCH_CACHE_DIR=str(cache := tmp_path / "cache"))
    damaged = [*study.results.rglob("run.json"), *study.results.rglob("seed1*")]
    cached = [path for path in cache.rglob("*") if path.is_file()]
    for path in damaged + cached:
        os.truncate(path, int(path.stat().st_size * kept))

    assert cached
    assert main(["leaderboard", "show", "--results", str(study.results)]) == 2
    assert "run.json is damaged. Repeat its `bench run`" in capsys.readouterr().err
    study.assert_as(clean, again := study.run(BENCH_CACHE_DIR=str(cache)))
    assert counts(again) == (2, UNITS - 2, 0)
    assert main(["leaderboard", "show", "--results", str(study.results)]) == 0


@pytest.mark.parametrize("first_dies", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_two_commands_share_the_work_and_never_a_unit(study, clean, first_dies):
    study.set_fault("hang")
    first = study.start()
    study.hanging(1)
    second = study.start()
    assert [start.unit for start in study.hanging(2)] == ["seed1-fold0", "seed1-fold1"]
    if first_dies:
        first.kill()
        until(lambda: is_gone(study.hanging()[0].pid))
    study.set_fault("")
    survivors = [ended(command) for command in ([second] if first_dies else [first, second])]

    for done in survivors:
        study.assert_as(clean, done)
    assert len(study.starts) == UNITS + first_dies
    assert sum(counts(done)[0] for done in survivors) == UNITS - 2 * first_dies


class Trap:
    def __init__(self, sprung):
        self.sprung = sprung

    def __reduce__(self):
        return Path.touch, (self.sprung,)


@pytest.mark.parametrize("model", ["majority", pytest.param("eeg_cnn", marks=pytest.mark.slow)])
def test_no_pickle_is_loaded_from_a_results_folder(bonn_stand_in, tmp_path, monkeypatch, model):
    results, sprung = tmp_path / "results", tmp_path / "sprung"
    run = ["run", "--task", "bonn", "--model", model, "--profile", "smoke", "--seeds", "1"]
    run += ["--data", str(bonn_stand_in), "--results", str(results)]
    with monkeypatch.context() as patch:  # so that whatever a training writes stays
        patch.setattr(shutil, "rmtree", lambda *_, **__: None)
        if model == "eeg_cnn":
            patch.setattr("harness.models.training.resuming.EpochFile.is_due", lambda _: True)
            run += ["--set", "epochs=3"]
        assert main(run) == 0
    [folder] = results.glob("*/*/*")
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert model == "majority" or any(path.parent.suffix == ".scratch" for path in files)
    trap = pickle.dumps(Trap(sprung), protocol=2)
    for path in [*files, folder / "seed0-fold0.failed.json", folder / "0_result.pkl"]:
        path.write_bytes(trap)

    main(["leaderboard", "show", "--results", str(results)])
    assert main(run) == 0
    assert not sprung.exists()
    pickle.loads(trap)
    assert sprung.exists()
