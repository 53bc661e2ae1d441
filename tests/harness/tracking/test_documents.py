"""What is to be sent, before any client sees it."""

from dataclasses import replace

import numpy as np
import pytest
from simulated import run

from harness import Target
from harness.results.records import FailureRecord
from harness.tracking.reports import report_documents
from harness.tracking.runs import public_entry, run_document


def document(stored):
    return run_document(public_entry(stored))


def reports(*runs):
    return list(report_documents([public_entry(each) for each in runs]))


def only(stored, keep):
    return replace(stored, units={at: unit for at, unit in stored.units.items() if keep(*at)})


def grid(section):
    headers, _, *rows = section.markdown.partition("\n\n")[0].splitlines()
    return [[cell.strip() for cell in row[2:-2].split(" | ")] for row in [headers, *rows]]


def test_the_prediction_table_gives_the_scores_again():
    sent = document(run("a", 0.75, seeds=2))
    table = sent.tables["predictions"]
    column = dict(zip(table.columns, np.array(table.rows).T, strict=True))

    assert len(table.rows) == 60
    assert np.mean(column["predicted_seed1"] == column["truth"]) == 0.75
    assert sent.scores["test/accuracy"] == 0.75
    assert "secret" not in sent.model_dump_json()


@pytest.mark.parametrize("access", ["restricted", "own"])
def test_a_corpus_that_is_not_open_sends_nothing_about_a_sample(access):
    sent = document(run("a", access=access))

    assert set(sent.tables) == {"seeds", "reliability", "confusion"}
    assert min(count for *_, count in sent.tables["reliability"].rows) >= 5 * 3
    assert sent.scores["test/accuracy"] == pytest.approx(0.8)


def test_a_private_fold_of_a_few_samples_sends_no_score():
    def one_fold(access):
        return document(only(run("a", folds=30, access=access), lambda _, fold: fold == 0))

    assert one_fold("open").scores
    assert (one_fold("restricted").scores, one_fold("restricted").tables) == ({}, {})


def test_paths_and_a_manifests_name_are_left_out():
    stored = run(
        "a",
        access="own",
        identity={"task": "own_clinic"},
        overrides={"lexicon": "/home/clinic/words.txt"},
    )
    assert "clinic" not in document(stored).model_dump_json()
    assert "clinic" not in reports(stored)[0].model_dump_json()


@pytest.mark.parametrize(
    ("stored", "label", "prefix"),
    [
        (run("a", synthetic=True), "SYNTHETIC DATA", "synthetic"),
        (run("a", identity={"profile": "smoke"}), "SMOKE RUN", "unranked"),
        (run("a", identity={"split": "validation"}), "scored on validation", "unranked"),
        (only(run("a"), lambda _, fold: fold == 1), "1 of 2 folds", "unranked"),
    ],
)
def test_what_is_no_test_score_is_labelled_and_kept_apart(stored, label, prefix):
    sent = document(stored)

    assert label in sent.title
    assert label in sent.tags
    assert {name.partition("/")[0] for name in sent.scores} == {prefix, f"{prefix}_std"}


def test_a_missing_or_failed_unit_is_not_averaged_away():
    interrupted = only(run("a"), lambda *at: at != (2, 1))
    failures = {(s, 1): FailureRecord(seed=s, fold=1, error="secret", traceback="") for s in (0, 1)}
    failed = replace(only(run("a", seeds=2), lambda _, fold: fold == 0), failures=failures)

    for stored, title in (interrupted, "a [lacks 1 unit]"), (failed, "a [lacks 2 units]"):
        sent = document(stored)
        assert (sent.title, sent.scores, sent.tables) == (title, {}, {})
        assert "secret" not in sent.model_dump_json()


def test_a_regression_has_numbers_and_no_calibration():
    stored = run("a", target=Target(name="mmse"), main_metric="rmse")
    units = {
        (seed, fold): unit.model_copy(
            update={"output": [value + 2.0 for value in stored.record.truth[fold].targets]}
        )
        for (seed, fold), unit in stored.units.items()
    }
    stored = replace(stored, units=units)

    assert document(stored).scores["test/rmse"] == 2
    assert document(stored).tables["predictions"].rows[1] == [0, 1, 3, 3, 3]
    assert [section.heading for section in reports(stored)[0].sections] == [
        "Leaderboard",
        "Per-seed spread of rmse",
    ]


def test_a_report_compares_the_rows_of_its_board():
    weak = run("weak", 0.5)
    weak.units.update(run("weak", 0.52, seeds=1).units)  # ASO needs a score that varies
    (report,) = reports(weak, run("strong", 0.9), run("a", 0.7, seeds=1, name="a|<b>"))
    leaderboard, spread, calibration, aso = map(grid, report.sections)
    names = ["strong", r"a\|\<b\>", "weak"]

    assert [row[1] for row in leaderboard[1:]] == names
    assert spread[1:3] == [["strong", "90.00", "90.00", "90.00"], [names[1], "70.00", "", ""]]
    assert calibration[0] == ["model", "ece", "ace", "brier", "nll"]
    assert aso == [["model", *names[1:]], ["strong", "n/a", "0.00 †"], [names[1], "", "n/a"]]


def test_no_report_mixes_boards_or_shows_what_is_not_ranked():
    apart = [
        run("a", day=2),
        run("b", identity={"task": "other"}),
        run("c", identity={"protocol": "published"}),
        run("d", identity={"protocol_version": 2}),
        run("e", identity={"data_fingerprint": "e" * 32}),
        run("f", synthetic=True),
    ]
    superseded = run("a", day=1, identity={"source": "0"})
    made = reports(*apart, superseded, run("g", identity={"profile": "smoke"}))

    assert sorted(report.runs for report in made) == sorted([document(each).id] for each in apart)
    assert len({report.id for report in made}) == len({report.title for report in made}) == 6
    assert sum(report.title.startswith("SYNTHETIC DATA") for report in made) == 1


def test_seconds_count_each_fit_once():
    copied = run("a", seeds=5, folds=2, deterministic=True)  # each unit has 1.5 seconds
    check = copied.units[1, 0]
    slower = check.provenance.model_copy(update={"seconds": 2.0})
    copied.units[1, 0] = check.model_copy(update={"provenance": slower})

    assert document(copied).config["seconds"] == 1.5 + 1.5 + 2.0
    assert document(run("a", seeds=5, folds=2)).config["seconds"] == 15
