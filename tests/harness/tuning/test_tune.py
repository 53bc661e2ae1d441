"""What a search sees, what it chooses, and what it leaves in the store."""

from dataclasses import replace

import pytest
import tunable
from tunable import tune

import toys
from harness import BenchError, Range, Recipe
from harness.leaderboard.local import local_boards
from harness.results.scores import score_run
from harness.results.store import Store
from harness.tuning.tune import TRIALS_FOLDER

SHARPNESS = {"sharpness": Range(0.1, 10, log=True)}


def chosen(outcome, name="column"):
    return {fold: values[name] for fold, values in outcome.row.run.record.tuning.chosen.items()}


def flip_label(sample):
    return replace(sample, target="well" if sample.target == "ill" else "ill")


def flip_features(sample):
    return replace(sample, inputs={**sample.inputs, "features": -sample.inputs["features"]})


@pytest.mark.parametrize("alter", [flip_label, flip_features])
def test_a_folds_test_part_cannot_change_what_it_chooses(tmp_path, alter):
    altered = [alter(sample) if sample.fold == 0 else sample for sample in tunable.samples()]
    before, after = tune(tmp_path), tune(tmp_path, tunable.task(altered))

    assert chosen(before) == {0: 0, 1: 0, 2: 0}
    # The others validate on the altered samples. Pooled, they would outvote fold 0.
    assert chosen(after) == {0: 0, 1: 1, 2: 1}
    for one, other in zip(before.trials, after.trials, strict=True):
        assert one.run.units[0, 0].output == other.run.units[0, 0].output
    # Each fold is tested with its own choice, which for fold 0 is now the wrong one.
    for fold in range(3):
        predictions = after.row.run.predictions(0, [fold])
        assert not (predictions.predicted == predictions.truth).any()


def test_in_cross_validation_no_trial_is_shown_its_folds_test_samples(tmp_path):
    outcome = tune(tmp_path, tunable.task(protocol=toys.STRICT))

    for trial in outcome.trials:
        folder = Store(tmp_path / TRIALS_FOLDER).folder(trial.run.record.identity)
        for fold, test in enumerate(outcome.row.run.record.truth):
            seen = set((folder / f"seed0-fold{fold}" / "seen.txt").read_text().split())
            assert seen.isdisjoint(test.ids)
            assert len(seen) + len(test.ids) == sum(tunable.SIZES)


def test_equal_scores_are_settled_by_the_likelihood(tmp_path):
    outcome = tune(tmp_path, trials=4, ranges={"sharpness": (1, 2, 5, 3)})
    assert chosen(outcome, "sharpness") == {0: 5, 1: 5, 2: 5}


def test_an_error_is_made_as_small_as_it_can_be(tmp_path):
    outcome = tune(tmp_path, tunable.task().replace(main_metric="brier"))
    assert chosen(outcome) == {0: 0, 1: 0, 2: 0}


def test_it_resumes_and_a_larger_budget_reuses_the_trials(tmp_path):
    def attempted(trials):
        outcome = tune(tmp_path, trials=trials, ranges=SHARPNESS)
        return [len(result.attempted) for result in [*outcome.trials, outcome.row]]

    assert attempted(2) == [3, 3, 6]
    next(tmp_path.glob("_trials/*/*/*/seed0-fold1.unit.json")).unlink()
    assert sorted(attempted(2)) == [0, 0, 1]
    assert attempted(3) == [0, 0, 3, 6]


def test_each_search_is_one_marked_row_and_no_trial_is_any(tmp_path):
    toys.run(tmp_path, tunable.task(), tunable.MODEL)
    tune(tmp_path, trials=2, ranges=SHARPNESS)
    tune(tmp_path, trials=3, ranges=SHARPNESS)
    runs = Store(tmp_path).runs()
    [board] = local_boards(runs)

    assert len(runs) == 3
    assert {row.label: row.labels for row in board.rows} == {
        "toy_model": [],
        "toy_model_tuned (2 tuning trials)": ["tuned in 2 trials a fold"],
        "toy_model_tuned (3 tuning trials)": ["tuned in 3 trials a fold"],
    }


def test_a_trial_that_fails_in_one_fold_is_counted_and_still_open_to_the_others(tmp_path):
    # Fold 0 never validates on its own samples, and the others do.
    outcome = tune(tmp_path, overrides={"fails_on": "f0"})
    row = outcome.row

    assert chosen(outcome) == {0: 0, 1: 1, 2: 1}
    assert "2 of 6 trial units failed" in row.run.labels
    # The choice then fails on fold 0's test part, and no other takes its place.
    assert (row.failed, score_run(row.run, [])) == ([(0, 0), (1, 0)], {})


def test_there_is_no_row_if_every_trial_fails_in_a_fold(tmp_path):
    outcome = tune(tmp_path, ranges=SHARPNESS, overrides={"fails_on": "f0"})
    assert (outcome.row, list(outcome.chosen), Store(tmp_path).runs()) == (None, [0], [])


def test_a_value_takes_a_parameter_out_of_the_declared_ranges(tmp_path):
    model = tunable.MODEL.replace(ranges={"column": (0, 1), **SHARPNESS})
    record = tune(tmp_path, of=model, overrides={"column": 1}).row.run.record
    assert (record.tuning.ranges, record.overrides) == (SHARPNESS, {"column": 1})


def test_a_file_among_the_choices_is_recorded_by_its_contents(tmp_path):
    (lexicon := tmp_path / "private.txt").write_text("sad")
    ranges = {"lexicon": (str(lexicon),)}
    first = tune(tmp_path, toys.task(), ranges=ranges, of=toys.model()).row.run.record
    lexicon.write_text("glad")
    second = tune(tmp_path, toys.task(), ranges=ranges, of=toys.model()).row.run.record

    assert "private" not in first.model_dump_json()
    assert first.identity.key != second.identity.key


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"of": toys.model()}, "declares no ranges"),
        ({"overrides": {"column": 1}}, "a value for each of its ranges"),
        ({"overrides": {"sharpness": 1}, "ranges": SHARPNESS}, "both a value and a range"),
        ({"ranges": {"column": (0, "first")}}, "column: Input should be a valid integer"),
        ({"trials": 10**9}, "1 to 1000 trials"),
    ],
)
def test_a_bad_search_is_refused_before_any_work(tmp_path, call, message):
    with pytest.raises(BenchError, match=message):
        tune(tmp_path, **call)
    assert not list(tmp_path.iterdir())


def test_a_nested_parameter_cannot_have_both_a_value_and_a_range(tmp_path):
    call = {"of": toys.model(params=Recipe), "overrides": {"group_lr": {"pretrained": 1e-5}}}
    with pytest.raises(BenchError, match=r"group_lr\.pretrained has both a value and a range"):
        tune(tmp_path, ranges={"group_lr.pretrained": Range(1e-6, 1e-4)}, **call)
