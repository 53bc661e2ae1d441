"""One key gives one result, which is whole or absent and says where it came from."""

import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import toys
from harness import SYNTHETIC_MARK, BenchError
from harness.leaderboard.local import local_boards
from harness.registry import installed
from harness.results.scores import score_run
from harness.results.store import Store
from harness.runner.config import ExecutionOptions
from harness.runner.progress import SETTLED_AFTER, TimeEstimate
from harness.runner.provenance import CLOCK


class Flaky(toys.NearestMean):
    broken = True

    def fit(self, train, validation):
        if self.broken and self.context.seed == 1:
            raise MemoryError("out of memory")
        super().fit(train, validation)


def predicting(output):
    class Fixed(toys.NearestMean):
        def predict(self, inputs):
            return np.array([output] * len(inputs))

    return toys.model(Fixed)


@pytest.fixture
def workers_find_toys(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(toys.__file__).parent))


def test_running_again_computes_only_what_is_missing(tmp_path):
    assert len(toys.run(tmp_path, seeds=1, folds=(2,)).attempted) == 1
    assert toys.run(tmp_path, seeds=1).attempted == [(0, 0), (0, 1)]
    assert toys.run(tmp_path, seeds=2).attempted == [(1, 0), (1, 1), (1, 2)]
    assert toys.run(tmp_path, seeds=2).attempted == []


@pytest.mark.usefixtures("workers_find_toys")
def test_order_and_executor_change_no_prediction_but_the_seed_does(tmp_path):
    straight = toys.outputs(toys.run(tmp_path / "straight"))
    toys.run(tmp_path / "piecemeal", folds=(2,))

    assert toys.outputs(toys.run(tmp_path / "piecemeal")) == straight
    assert toys.outputs(toys.run(tmp_path / "pool", resources=ExecutionOptions(jobs=2))) == straight
    assert straight[0, 0] != straight[1, 0]


def test_a_failed_unit_is_recorded_retried_and_never_averaged_away(tmp_path, monkeypatch):
    result = toys.run(tmp_path, of=toys.model(Flaky), seeds=3)

    assert result.failed == [(1, 0), (1, 1), (1, 2)]
    assert len(result.run.units) == 6
    assert result.run.failures[1, 0].error == "MemoryError: out of memory"
    assert score_run(result.run, installed().metrics) == {}
    assert toys.run(tmp_path, of=toys.model(Flaky), seeds=1).run.unranked_because

    monkeypatch.setattr(Flaky, "broken", False)
    again = toys.run(tmp_path, of=toys.model(Flaky), seeds=3)
    assert again.attempted == result.failed
    assert (again.run.unranked_because, again.run.failures) == (None, {})


@pytest.mark.usefixtures("workers_find_toys")
def test_a_worker_that_dies_fails_its_unit_and_later_ones_go_on(tmp_path):
    dying, pool = toys.model(toys.DiesOnSeedOne), ExecutionOptions(jobs=2)
    result = toys.run(tmp_path, of=dying, resources=pool, protocol="official", seeds=8)

    assert (1, 0) in result.failed
    assert (7, 0) in result.run.units


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ([np.nan, 1], "not finite"),
        ([2, -1], "probabilities"),
        ([0.5, 0.6], "probabilities"),
        (1, "shape"),
    ],
)
def test_predictions_that_cannot_be_scored_fail_the_unit(tmp_path, output, cause):
    result = toys.run(tmp_path, of=predicting(output), protocol="official")

    assert not result.run.units
    assert cause in result.run.failures[0, 0].error


def test_a_model_that_predicts_one_class_is_flagged(tmp_path):
    assert toys.run(tmp_path, of=predicting([0.6, 0.4])).run.labels == ["predicts one class"]
    assert toys.run(tmp_path).run.labels == []


@pytest.mark.parametrize(
    "request_", [{"folds": (0, 1)}, {"split": "validation"}, {"profile": "smoke"}]
)
def test_partial_validation_and_smoke_runs_are_not_ranked(tmp_path, request_):
    assert toys.run(tmp_path, **request_).run.unranked_because
    assert toys.run(tmp_path).run.unranked_because is None


def test_synthetic_data_and_smoke_runs_are_labelled(tmp_path):
    first, *rest = toys.samples()
    marked = toys.task([replace(first, inputs=first.inputs | {"text": SYNTHETIC_MARK}), *rest])

    assert toys.run(tmp_path, marked, profile="smoke").run.labels == ["SYNTHETIC DATA", "SMOKE RUN"]


def test_a_write_that_fails_leaves_no_part_of_a_result(tmp_path, monkeypatch):
    toys.run(tmp_path, seeds=1)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    def full_disk(descriptor):
        raise OSError("No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        toys.run(tmp_path, seeds=2)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


def test_a_truncated_or_foreign_unit_is_computed_again(tmp_path):
    clean = toys.run(tmp_path)
    other = toys.run(tmp_path, overrides={"noise": 5})
    here, there = (Store(tmp_path).folder(r.run.record.identity) for r in (clean, other))
    (here / "seed0-fold0.unit.json").write_text('{"format": 1, "key"')
    (there / "seed0-fold1.unit.json").replace(here / "seed0-fold1.unit.json")
    again = toys.run(tmp_path)

    assert again.attempted == [(0, 0), (0, 1)]
    assert toys.outputs(again) == toys.outputs(clean)


def test_a_result_says_where_it_came_from(tmp_path):
    result = toys.run(tmp_path, overrides={"noise": 0.5}, resources=ExecutionOptions(threads=1))
    [stored] = Store(tmp_path).runs()
    unit = stored.units[0, 0]

    assert stored == result.run
    assert stored.record.overrides == {"noise": 0.5}
    assert stored.record.identity.parameters == {"noise": 0.5, "lexicon": None}
    assert stored.record.identity.libraries["numpy"] == np.__version__
    assert (unit.provenance.threads, unit.provenance.device) == (1, "cpu")
    assert unit.provenance.peak_memory > 10**7
    assert unit.provenance.started.endswith("+00:00")
    assert unit.curve
    assert len(list(tmp_path.rglob("seed*/means.txt"))) == 6
    assert {json.loads(path.read_text())["format"] for path in tmp_path.rglob("*.json")} == {2}


def test_a_result_of_a_later_format_is_refused_and_not_overwritten(tmp_path):
    toys.run(tmp_path)
    path = next(tmp_path.rglob("*.unit.json"))
    path.write_text('{"format": 99}')

    with pytest.raises(BenchError, match="upgrade bench"):
        toys.run(tmp_path)
    assert path.read_text() == '{"format": 99}'


def test_the_estimate_follows_the_pace_after_loading():
    estimate = TimeEstimate(units=4)
    estimate.advance(0.25, now=1000)
    assert str(estimate) == ""
    estimate.advance(0.75, now=1030)
    assert str(estimate) == "up to 0:03:15 left"


def take_step(estimate, unit, step, now):
    estimate.note_step(unit, step, 100)
    estimate.advance(sum(estimate.under_way.values()), now)


def test_the_steps_that_resumed_units_bring_along_do_not_count_as_pace():
    estimate = TimeEstimate(units=2)
    take_step(estimate, (0, 0), 61, now=0)
    take_step(estimate, (0, 1), 81, now=1)
    take_step(estimate, (0, 0), 62, now=2)
    assert estimate.seconds_left == pytest.approx(38 + 19)


def test_a_few_steps_do_not_settle_the_estimate():
    estimate = TimeEstimate(units=1)
    for step in range(1, SETTLED_AFTER + 2):
        assert not estimate.is_settled
        take_step(estimate, (0, 0), step, now=step)
    assert estimate.is_settled


class Interrupted(toys.NearestMean):
    """Each of its first two attempts saves its state after what seems to be an hour, and fails."""

    def fit(self, train, validation):
        scratch = self.context.scratch
        if (attempts := len(list(scratch.glob("epoch*")))) < 2:
            (saved := scratch / f"epoch{attempts}").touch()
            started = saved.stat().st_mtime - 3600
            os.utime(scratch / CLOCK, (started, started))
            raise RuntimeError("interrupted")
        super().fit(train, validation)


def test_a_resumed_unit_records_the_seconds_of_all_its_attempts(tmp_path):
    for _ in range(3):
        result = toys.run(tmp_path, of=toys.model(Interrupted), seeds=1, folds=(0,))
    assert result.run.units[0, 0].provenance.seconds // 3600 == 2
    assert not list(tmp_path.rglob("*.scratch"))


def test_undoing_a_change_makes_the_earlier_run_the_current_row_again(tmp_path):
    for noise in (0.1, 0.2, 0.1):
        toys.run(tmp_path, of=toys.model(values={"noise": noise}))
        [board] = local_boards(Store(tmp_path).runs())
        assert [row.identity.parameters["noise"] for row in board.rows] == [noise]


def test_runs_with_and_without_a_positive_class_get_a_board_each(tmp_path):
    for positive in ("ill", None):
        toys.run(tmp_path, toys.task(target=toys.STATE.model_copy(update={"positive": positive})))

    boards = local_boards(Store(tmp_path).runs())
    assert [board.target.positive for board in boards] == [None, "ill"]
