"""`bench data splits` and `bench import`"""

import csv
import io
import json
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import scratch
from sklearn.metrics import accuracy_score, brier_score_loss

import toys
from harness import BenchError, Sample, Target
from harness.api.frames import load_results
from harness.data.folds import make_folds
from harness.data.stand_in import write_stand_in
from harness.importing.importing import import_run
from harness.importing.splits import splits_csv
from harness.registry import installed
from harness.results.store import Store
from harness.tracking.runs import public_entry, run_document

TASK = "depression_mixed"
CALIBRATION = {"ece", "ace", "brier", "nll", "auroc"}


@pytest.fixture(scope="module")
def posts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data") / TASK
    write_stand_in(installed().tasks[TASK].corpus, folder)
    return folder


@pytest.fixture
def bench(capsys, tmp_path, monkeypatch, posts):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BENCH_DATA_DIR", str(posts.parent))
    return partial(scratch.bench, capsys)


def parse(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def splits(bench):
    return parse(bench("data", "splits", TASK))


def write(rows):
    with Path("outside.csv").open("w", newline="") as file:
        table = csv.DictWriter(file, list(rows[0]))
        table.writeheader()
        table.writerows(rows)
    return Path("outside.csv")


@pytest.fixture
def load(bench):
    def call(rows, *words, status=0):
        words = "import", write(rows), "--task", TASK, "--name", "theirs", "--json", *words
        printed = bench(*words, status=status)
        assert status == 0 or not Path("results").exists()
        return printed if status else json.loads(printed)

    return call


def chances(splits, seed=0):
    ill = np.array([row["label"] == "depression" for row in splits])
    return ill, (0.3 * ill + np.random.default_rng(seed).uniform(0, 0.7, len(ill))).round(3)


def probabilities(splits, seed=0):
    pairs = zip(splits, chances(splits, seed)[1], strict=True)
    return [{"id": row["id"], "p_depression": chance} for row, chance in pairs]


def labels(splits):
    names = np.where(chances(splits)[1] > 0.5, "Depression", "control")
    return [{"id": row["id"], "prediction": name} for row, name in zip(splits, names, strict=True)]


def test_the_splits_name_each_file_and_are_the_folds_that_models_get(splits, posts):
    planned = toys.plan(installed().tasks[TASK], toys.model(inputs=("text",)), data=posts)
    for fold in range(5):
        job = planned.job(0, fold)
        for part in ("train", "validation", "test"):
            exported = [row for row in splits if row[f"fold_{fold}"] == part]
            texts = {row["id"][3:]: (posts / row["file"]).read_text().strip() for row in exported}
            assert texts == dict(zip(getattr(job, part).ids, getattr(job, part).text, strict=True))


def test_the_splits_keep_text_as_text_and_give_a_tables_rows():
    samples = [
        Sample(sample.inputs, sample.target, origin=f"=SUM(A1), row 3.csv, row {number + 2}")
        for number, sample in enumerate(toys.samples())
    ]
    dataset = toys.dataset(samples)
    rows = parse(splits_csv(dataset, make_folds(dataset, toys.STRICT)))

    assert {row["file"] for row in rows} == {"'=SUM(A1), row 3.csv"}
    assert [(int(r["row"]) - 2, r["label"]) for r in rows] == list(
        enumerate(s.target for s in samples)
    )


def test_the_splits_overwrite_nothing(bench, splits):
    bench("data", "splits", TASK, "--out", "folds.csv")
    assert "already exists" in bench("data", "splits", TASK, "--out", "folds.csv", status=2)
    assert parse(Path("folds.csv").read_text()) == splits


def test_probabilities_of_several_seeds_score_as_scikit_learn_scores_them(load, splits):
    rows = [row | {"seed": seed} for seed in (42, 7, 100) for row in probabilities(splits, seed)]
    scores = load(rows[::-1])["metrics"]
    expected = [chances(splits, seed) for seed in (7, 42, 100)]

    assert scores["brier"]["per_seed"] == pytest.approx([brier_score_loss(*e) for e in expected])
    assert scores["accuracy"]["per_seed"] == pytest.approx(
        [accuracy_score(ill, chance > 0.5) for ill, chance in expected]
    )


def test_a_models_own_predictions_come_back_with_its_scores(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ours = toys.run(tmp_path / "ours").run
    rows = [
        {"id": id_, "seed": seed, "fold": fold, "p_ill": ill, "p_well": well}
        for (seed, fold), unit in ours.units.items()
        for id_, (well, ill) in zip(ours.record.truth[fold].ids, unit.output, strict=True)
    ]
    theirs = import_run(write(rows), toys.task(), "theirs", Store(tmp_path), data=tmp_path)

    assert theirs.record.truth == ours.record.truth
    assert theirs.record.identity.folds == ours.record.identity.folds
    for seed in (0, 1):
        assert theirs.predictions(seed).output == pytest.approx(ours.predictions(seed).output)


def test_numbers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    samples = [Sample(sample.inputs, sample.auxiliary["age"]) for sample in toys.samples()]
    fields = {"target": Target(name="years"), "main_metric": "rmse"}
    dataset = toys.dataset(samples, **fields)
    ages = zip(dataset.ids, dataset.targets, strict=True)
    rows = [{"id": id_, "prediction": f"{age + 1:.0f},5"} for id_, age in ages]
    run = import_run(write(rows), toys.task(samples, **fields), "x", Store(tmp_path), data=tmp_path)

    assert set(run.predictions(0).output - run.predictions(0).truth) == {1.5}


@pytest.mark.parametrize("disguised", [False, True])
def test_labels_get_no_score_that_needs_probabilities(bench, load, splits, disguised):
    rounded = [
        row | {"p_depression": int(row["p_depression"] > 0.5)} for row in probabilities(splits)
    ]
    printed = load(rounded if disguised else labels(splits))["metrics"]
    (row,) = json.loads(bench("leaderboard", "show", "--json", "--task", TASK))["local"][0]["rows"]
    ill, chance = chances(splits)

    for scores in (printed, row["scores"]):
        assert scores["accuracy"]["mean"] == pytest.approx(accuracy_score(ill, chance > 0.5), 1e-5)
        assert {"f1", "uar", "class_f1:control"} <= scores.keys()
        assert not CALIBRATION & scores.keys()
    assert row["reliability"] == []


def test_labels_cannot_join_a_board_that_ranks_by_probabilities(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = write([{"id": id_, "prediction": "ill"} for id_ in toys.dataset(toys.samples()).ids])
    with pytest.raises(BenchError, match="ranked by auroc"):
        import_run(table, toys.task(main_metric="auroc"), "x", Store(tmp_path), data=tmp_path)


def test_missing_repeated_and_unknown_samples_are_refused_all_at_once(load, splits):
    rows = probabilities(splits)
    rows[2] = rows[2] | {"p_depression": 73}
    refusal = load([*rows[1:], rows[1], {"id": "S001", "p_depression": 0.5}], status=2)

    assert "4 problems" in refusal
    assert f"1 test sample missing: {rows[0]['id']}" in refusal
    assert f"1 sample repeated: {rows[1]['id']} (row 2, row {len(rows) + 1})" in refusal
    assert f"row {len(rows) + 2}: id is unknown" in refusal
    assert "row 3: p_depression is not from 0 to 1" in refusal


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"p_control": 0.9}, "do not sum to 1"),
        ({"prediction": "control"}, "not the most probable class"),
        ({"prediction": 1}, "is '1', not one of control, depression"),
        ({"fold": 0}, "tested in another fold"),
        ({"p_depression": "nan"}, "not a finite number"),
        ({"seed": ""}, "seed is empty"),
    ],
)
def test_what_cannot_be_scored_as_meant_is_refused(load, splits, cells, message):
    assert message in load([row | cells for row in probabilities(splits)], status=2)


def test_a_seed_may_not_leave_out_a_sample(load, splits):
    rows = [row | {"seed": seed} for seed in (0, 1) for row in probabilities(splits)]
    assert "1 test sample of seed '1' missing" in load(rows[:-1], status=2)


def test_the_true_labels_are_not_taken_for_predictions(load, splits):
    assert "It needs the column id, and prediction, or p_control" in load(splits, status=2)


def test_only_test_samples_may_be_predicted(bench, load):
    splits = parse(bench("data", "splits", TASK, "--protocol", "published"))
    everything = [row | {"prediction": row["label"]} for row in splits]
    tested = [row | ({} if row["fold_0"] == "test" else {"prediction": ""}) for row in everything]

    assert "is of no test sample" in load(everything, "--protocol", "published", status=2)
    assert load(tested, "--protocol", "published")["metrics"]["f1"]["mean"] == 1


def test_it_is_marked_wherever_it_is_shown_and_gets_a_verdict(bench, load, splits):
    bench("run", "--task", TASK, "--model", "majority", "--seeds", 1)
    load(labels(splits))
    load(probabilities(splits), "--deterministic")
    board = json.loads(bench("leaderboard", "show", "--json", "--task", TASK))["local"][0]
    (pair,) = json.loads(bench("compare", "--task", TASK, "theirs", "majority", "--json"))["pairs"]
    bench("leaderboard", "site", "site")

    assert pair["winner"] == "theirs (external)"
    assert [row["label"] for row in board["rows"]] == ["theirs (external)", "majority"]
    assert (board["rows"][0]["external"], board["rows"][0]["cost"]) == (True, None)
    assert "ece" in board["rows"][0]["scores"]  # the later import has superseded the labels
    assert board["rows"][0]["command"].startswith("bench import FILE --task depression_mixed")
    shown = [bench("leaderboard", "show"), *(p.read_text() for p in Path("site").rglob("*.html"))]
    naming = [text for text in shown if "theirs" in text]
    assert len(naming) >= 7  # the terminal, overview, board, both rows, index and model's page
    assert all("theirs (external)" in text for text in naming)


def test_it_can_be_published_but_not_recomputed(bench, tmp_path):
    samples = toys.samples()
    dataset = toys.dataset(samples)
    rows = [
        {"id": i, "prediction": s.target} for i, s in zip(dataset.ids, dataset.samples, strict=True)
    ]
    import_run(write(rows), toys.task(), "theirs", Store(Path("results")), data=tmp_path)
    bench("leaderboard", "publish")
    (row,) = json.loads(bench("leaderboard", "verify", "--task", "toy", "--json"))["rows"]

    for kind in ("md", "csv", "json", "tex"):
        (board,) = Path("leaderboards/toy").glob(f"*/board.{kind}")
        assert "theirs (external)" in board.read_text().replace("\\", "")
    assert "is external" in bench("leaderboard", "verify", row["id"], status=2)


def test_labels_get_no_such_score_in_a_notebook_or_a_tracker_either(load, splits):
    load(labels(splits))
    document = run_document(public_entry(Store(Path("results")).runs()[0]))

    for names in (set(load_results().columns), {name.split("/")[1] for name in document.scores}):
        assert "f1" in names
        assert not CALIBRATION & names
    assert document.tables["predictions"].columns == ["fold", "truth", "predicted_seed0"]
