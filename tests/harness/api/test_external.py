"""Fitting on one corpus and scoring on another."""

import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from eeg_files import noise, write_edf
from manifests import prose, table, write_csv

from harness import BenchError, ManifestOptions, run_grid
from harness.api.choose import one_task
from harness.api.running import plan_config
from harness.api.searching import search_of
from harness.cli import main
from harness.data.stand_in import write_stand_in
from harness.io.audio import write_stand_in_audio
from harness.leaderboard.build import read_boards
from harness.registry import installed
from harness.runner.config import RunConfig
from harness.runner.prepare import prepare
from harness.runner.unit import compute
from harness.specs.external import ExternalTest
from harness.specs.task import declared_tests


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def bench(capsys):
    def command(line, status=0):
        found = main(shlex.split(line))
        printed = "".join(capsys.readouterr())
        assert found == status, printed
        return " ".join(printed.split())

    return command


@pytest.fixture(scope="module")
def stand_in_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stand-ins")
    for name in ("bonn", "delhi", "depression_mixed", "ltedi"):
        write_stand_in(installed().tasks[name].corpus, folder / name)
    return folder


@pytest.fixture
def stand_ins(stand_in_folder, monkeypatch):
    monkeypatch.setenv("BENCH_DATA_DIR", str(stand_in_folder))


def posts(name, seed, labels=("control", "depressed"), count=36, **columns):
    """Two posts a person. A word gives away the position of the label in `labels`."""
    columns = {
        "text": lambda n: f"{prose(seed + n)} mood{n // 2 % len(labels)}",
        "label": lambda n: labels[n // 2 % len(labels)],
        "subject": lambda n: f"s{n // 2}",
    } | columns
    return write_csv(Path(name), table(count, **columns))


def recordings(name, seed, channels, rate=64, scale=1):
    """Each channel's noise follows from its name, wherever the file has it."""
    for n in range(12):
        signals = {c: scale * noise([seed, n, *c.lower().encode()], rate, 4) for c in channels}
        write_edf(Path(f"{name}{n}.edf"), signals, seconds=4)
    rows = table(12, eeg=lambda n: f"{name}{n}.edf", label=lambda n: n % 2, subject=str)
    return write_csv(Path(f"{name}.csv"), rows)


def paired(**options):
    task, config = one_task(RunConfig.checked(options))
    return prepare(task, config.protocol, config.data)


def external_samples(data):
    return [data.dataset.samples[row] for row in data.folds[0].test]


def refusal(**options):
    with pytest.raises(BenchError) as error:
        paired(**options)
    return str(error.value)


def learnt(planned):
    """All that a unit is given to learn from."""
    job = planned.job(0, 0)
    parts = job.train, job.validation
    return [(p.ids, p.text, p.targets.tolist(), p.groups.tolist()) for p in parts], job.params


def test_no_external_label_or_input_changes_the_fitted_model():
    def stock(seed):  # a phrase that both corpora have, under every label
        return lambda n: "I do not know" if n < 8 else prose(seed + n)

    posts("home.csv", 0, text=stock(0))
    posts("one.csv", 100, text=stock(100))
    changed = stock(200)
    posts(
        "other.csv",
        0,
        ("depressed", "control"),
        44,
        text=lambda n: changed(n) if n % 4 else prose(108 + n),
    )

    def config(test_on, **options):
        return RunConfig.checked(
            {"manifest": "home.csv", "test_on": test_on, "model": "tfidf_logreg", **options}
        )

    def fitted(test_on):
        (run,), (developed,) = (
            plan_config(config(test_on, split=split)).runs for split in ("test", "validation")
        )
        trials = [t.validation for t in search_of(config(test_on), 2, {"c": (1, 10)}).trials]
        assert {*developed.job(0, 0).test.text} <= {*run.job(0, 0).validation.text}
        train, validation = run.job(0, 0).train, run.job(0, 0).validation
        assert (len(train + validation), {*train.groups} & {*validation.groups}) == (36, set())
        outputs = dict(zip(run.job(0, 0).test.text, compute(run.job(0, 0))[0].output, strict=True))
        return [learnt(each) for each in (run, developed, *trials)], outputs

    (given, outputs), (other_given, other_outputs) = fitted("one.csv"), fitted("other.csv")

    assert given == other_given
    assert len(in_both := outputs.keys() & other_outputs.keys()) > 5
    assert all(outputs[text] == pytest.approx(other_outputs[text], abs=1e-12) for text in in_both)


def test_a_sources_official_parts_keep_their_roles_and_all_external_rows_are_tested():
    parts = ["train"] * 20 + ["validation"] * 8 + ["test"] * 8
    posts("home.csv", 0, split=parts.__getitem__)
    posts("away.csv", 100, split=parts.__getitem__)

    data = paired(manifest="home.csv", test_on="away.csv")

    assert [len(part) for part in data.folds[0].parts] == [20, 8, 36]


def test_classes_match_by_name_or_by_flag_and_the_rest_is_said_to_be_left_out(bench):
    posts("home.csv", 0, ("control", "depressed", "anxious"))
    posts(
        "away.csv",
        100,
        ("HC", "mild", "severe"),
        label=None,
        dx=lambda n: ("HC", "mild", "severe")[n // 2 % 3],
    )

    printed = bench(
        "run --manifest home.csv --test-on away.csv --test-options '--label-column dx' "
        "--test-classes control=hc,depressed=mild+severe --model majority --seeds 1"
    )

    assert "24 samples of own_home: control (12), depressed (12). Left out: anxious." in printed
    assert "36 samples of own_away: control (12), depressed (24)." in printed
    assert "36 test samples, scored by person (18)" in printed  # under names that home has too


def test_every_cause_is_listed_at_once(bench):
    recordings("home", 0, ["Fp1", "Fp2"])
    recordings("away", 1, ["O1", "O2"])

    printed = bench(
        "run --manifest home.csv --classes well=0,ill=1 --test-on away.csv --model majority", 2
    )

    assert "2 problems" in printed
    assert "no class in common" in printed
    assert "no channel in common: own_home has fp1, fp2; own_away has o1, o2" in printed


@pytest.mark.usefixtures("stand_ins")
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--task bonn --test-on ltedi", "no input in common: bonn has eeg; ltedi has text"),
        ("--task bonn_a_e --test-on delhi", "only the class 'ictal' in common"),
        ("--task bonn --test-on delhi --test-classes ictal,calm", "--test-classes names 'calm'"),
        ("--task bonn --test-on delhi --positive healthy", "one of exactly two shared classes"),
        ("--task bonn --test-on bonn", "from the same recording"),
        ("--task bonn --test-on dehli", "Did you mean delhi?"),
        ("--task delhi --test-on bonn", "test set only"),
        ("--task bonn --test-on delhi --label-column dx", "no manifest to apply to"),
        ("--task bonn --test-classes a,b", "need --test-on"),
        ("--task depression_mixed --test-on one_class.csv", "'control' in every row"),
    ],
)
def test_a_pair_that_cannot_be_scored_is_refused(bench, flags, cause):
    posts("one_class.csv", 0, ("control",))

    assert cause in bench(f"run {flags} --model majority", 2)


def test_copies_and_near_copies_of_texts_are_refused():
    posts("home.csv", 0)
    copies = {3: prose(5).upper() + " mood0", 9: f"RT {prose(7)} so true"}
    posts("away.csv", 100, text=lambda n: copies.get(n, prose(100 + n)))

    message = refusal(manifest="home.csv", test_on="away.csv")

    assert "has 2 samples that own_home has too" in message
    assert "away.csv row 5 = home.csv row 7" in message


def test_a_copy_of_a_recording_is_found_among_other_channels_and_in_a_cut():
    recordings("home", 0, ["C3", "C4", "O1"])
    recordings("away", 0, ["C4", "C3", "Fz"])
    cuts = table(
        12, eeg=lambda n: f"home{n}.edf", label=lambda n: n % 2, start=lambda n: 1, end=lambda n: 2
    )
    write_csv(Path("cuts.csv"), cuts)

    for copies in ("away.csv", "cuts.csv"):
        assert "has 12 samples that own_home has too" in refusal(
            manifest="home.csv", test_on=copies
        )


def test_recordings_come_to_one_rate_and_bandwidth_and_the_channels_in_common():
    recordings("home", 0, ["C3", "C4", "O1"], rate=128)
    recordings("away", 1, ["Fz", "C4", "C3"])

    data = paired(manifest="home.csv", test_on="away.csv")

    signals = [sample.inputs["eeg"] for sample in data.dataset.samples]
    forms = {(s.channels, s.rate, s.bandwidth, s.values.shape) for s in signals}
    assert forms == {(("c3", "c4"), 64, 25.6, (2, 256))}
    first = next(s for s in external_samples(data) if s.origin == "away.csv row 2")
    assert np.corrcoef(first.inputs["eeg"].values[1], noise([1, 0, *b"c4"], 64, 4))[0, 1] > 0.8


def test_old_and_new_electrode_names_match_across_the_corpora():
    recordings("home", 0, ["C3", "T3", "T5"])
    recordings("away", 1, ["P7", "T7", "Fz"])
    samples = paired(manifest="home.csv", test_on="away.csv").dataset.samples
    assert {sample.inputs["eeg"].channels for sample in samples} == {("t3", "t5")}


def test_recordings_in_another_unit_are_refused():
    recordings("home", 0, ["C3"])
    recordings("away", 1, ["C3"])
    for n in range(12):
        write_edf(Path(f"away{n}.edf"), {"C3": noise([1, n], 64, 4)}, seconds=4, unit="mV")

    assert "seems to be in another unit" in refusal(manifest="home.csv", test_on="away.csv")


def test_speech_gets_one_bandwidth_and_a_read_sentence_is_no_copy():
    random = np.random.default_rng(0)
    for name, rate in (("home", 16_000), ("away", 8000)):
        for n in range(10):
            write_stand_in_audio(Path(f"{name}{n}.wav"), random.normal(0, 0.1, rate // 2), rate)
        rows = [
            {"audio": f"{name}{n}.wav", "text": prose(0), "label": n % 2, "subject": n}
            for n in range(10)
        ]
        write_csv(Path(f"{name}.csv"), rows)

    data = paired(manifest="home.csv", test_on="away.csv")

    assert {sample.inputs["audio"].bandwidth for sample in data.dataset.samples} == {3400}

    with pytest.raises(BenchError, match=r"made in one language, but .* has de and en"):
        plan_config(
            RunConfig(
                manifest="home.csv",
                manifest_options=ManifestOptions(language="de", ignore_columns=("text",)),
                test_on="away.csv",
                test_options=ManifestOptions(language="en"),
                model="tfidf_logreg",
            )
        )


def test_features_must_have_the_same_names():
    random = np.random.default_rng(0)
    for name, other in (("home", "pitch"), ("away", "pauses")):
        columns = dict.fromkeys(["rate", other], lambda n: random.normal())
        write_csv(Path(f"{name}.csv"), table(20, label=lambda n: n % 2, **columns))
    options = ManifestOptions(features=("*",))

    message = refusal(manifest="home.csv", test_on="away.csv", manifest_options=options)

    assert "only one has the features pauses, pitch" in message


@pytest.mark.usefixtures("stand_ins")
def test_a_declared_pair_runs_under_its_name_from_a_grid_and_by_its_boards_command(bench):
    Path("grid.toml").write_text('task = "bonn"\ntest_on = "delhi"\nmodel = "majority"\nseeds = 1')
    (stored,) = run_grid("grid.toml").runs
    bench("run --task bonn --model majority --seeds 1")

    (board,) = json.loads(bench("leaderboard show --task bonn_to_delhi --json"))["local"]

    assert (stored.record.target.classes, stored.record.target.positive) == (
        ("interictal", "ictal"),
        "ictal",
    )
    (row,) = board["rows"]
    assert row["home"]["score"]["mean"] == pytest.approx(1 / 3, abs=1e-6)
    assert row["home"]["other_classes"] == ["healthy", "interictal", "ictal"]
    command = row["command"].removeprefix("bench ").replace(" --data STAND_IN", "")
    assert "The classes there differ: healthy, interictal, ictal." in bench(command)
    assert len([*Path("results/bonn_to_delhi").glob("*/*")]) == 1
    assert "ictal1," in bench("predictions majority --task bonn_to_delhi")


@pytest.mark.usefixtures("stand_ins")
def test_a_model_that_adapts_to_a_declared_pairs_test_inputs_is_not_saved(bench):
    fit = "fit --task bonn_to_delhi --model recentred --set members=spectral_svm --out saved"

    assert "cannot be saved: it adapts to a whole test set" in bench(fit, 2)
    assert not Path("saved").exists()


@pytest.mark.usefixtures("stand_ins")
def test_a_plugin_declares_a_pair_on_either_task_and_the_sources_language_applies():
    pair = ExternalTest(
        train_on="mine", test_on="ltedi", test_classes=("depression=severe", "control=moderate")
    )
    source = installed().tasks["depression_mixed"]
    corpus = source.corpus.model_copy(update={"language": "de"})

    data = paired(
        task=source.replace(name="mine", corpus=corpus, external_tests=[pair]), test_on="ltedi"
    )

    assert (data.task.trained_on, data.task.corpus.language) == ("mine", "de")
    assert data.task.pairing.test.left_out == ("not depression",)
    assert data.task.target.positive == "depression"


def test_a_published_row_shows_its_score_at_home_only_for_the_same_settings(bench):
    posts("secret_home.csv", 0)
    posts("secret_away.csv", 100, ("depressed", "control"))
    run = "run --manifest secret_home.csv --model tfidf_logreg --seeds 1"
    bench(run)
    assert "At home: the uar" in bench(f"{run} --test-on secret_away.csv")
    assert "At home" not in bench(f"{run} --test-on secret_away.csv --set c=3")

    bench("leaderboard publish")

    boards = {board.folder: board for board in read_boards(Path("leaderboards"))}
    (home,), (away,) = (
        [b for f, b in boards.items() if f.startswith(f"own/{p}")] for p in ("strict", "external")
    )
    at_home = {row.label: row.home and row.home.score for row in away.rows}
    assert at_home == {"tfidf_logreg": home.rows[0].scores["uar"], "tfidf_logreg (c=3.0)": None}
    for name in ("md", "html", "tex"):
        assert "at home" in Path("leaderboards", away.folder, f"board.{name}").read_text()
    texts = (p.read_text() for p in Path("leaderboards").rglob("*.*") if p.suffix != ".gz")
    assert not any("secret" in text for text in texts)
    for name in declared_tests(installed().tasks):
        assert f"--task {name} " in boards[f"{name}/external-v1"].command


def test_bonn_to_delhi_scores_as_the_reference_does_and_is_reproduced(
    bench, real_data, monkeypatch
):
    real_data("bonn")
    monkeypatch.setenv("BENCH_DATA_DIR", str(real_data("delhi").parent))
    bench("run --task bonn --test-on delhi --model spectral_svm --seeds 1")
    bench("leaderboard publish")

    (row,) = next(b for b in read_boards(Path("leaderboards")) if b.task == "bonn_to_delhi").rows

    assert row.scores["uar"].mean == pytest.approx(0.76, abs=0.05)
    assert "nothing" in bench("leaderboard verify --published leaderboards")
    assert "is reproduced" in bench(f"leaderboard verify {row.id} --published leaderboards")


def test_a_pairs_name_among_other_tasks_is_not_called_unknown(bench):
    assert "run it alone" in bench("run --task bonn,bonn_to_delhi --model majority", status=2)


@pytest.mark.usefixtures("stand_ins")
def test_what_a_model_sets_for_the_source_applies():
    model = installed().models["spectral_svm"].replace(name="mine", per_task={"bonn": {"c": 7}})

    (planned,) = plan_config(RunConfig(task="bonn", test_on="delhi", model=model)).runs

    assert planned.params.c == 7


def test_an_external_set_too_small_for_folds_is_scored_and_listed_by_person(bench):
    posts("home.csv", 0)
    posts("away.csv", 100, count=6)
    pair = "--manifest home.csv --test-on away.csv"

    assert "scored by person (3)" in bench(f"run {pair} --model majority --seeds 1")
    assert "s2,2,0,0,control" in bench(f"predictions majority {pair}")


@pytest.mark.parametrize("with_people", ["home.csv", "away.csv"])
def test_each_part_is_scored_by_person_only_if_its_own_corpus_would_be(bench, with_people):
    for name, seed in ("home.csv", 0), ("away.csv", 100):
        posts(name, seed, **{} if name == with_people else {"subject": str})
    run = "run --manifest home.csv --test-on away.csv --model majority --seeds 1"

    assert ("scored by person (18)" in bench(run)) == (with_people == "away.csv")
    assert ("scored by person" in bench(f"{run} --split validation")) == (with_people == "home.csv")


def test_codes_that_may_mean_the_opposite_are_matched_only_by_a_flag(bench):
    posts("home.csv", 0, label=None, depressed=lambda n: n // 2 % 2)
    posts("away.csv", 100, label=None, healthy=lambda n: 1 - n // 2 % 2)
    run = (
        "run --manifest home.csv --label-column depressed --model tfidf_logreg --seeds 1 "
        "--test-on away.csv --test-options '--label-column healthy' --json"
    )

    assert "may mean the opposite" in bench(run, status=2)
    assert '"uar": { "mean": 1.0' in bench(f"{run} --test-classes 0=1,1=0")


def test_the_floor_learns_only_what_is_known_of_both_corpora():
    def sex(n):
        return "FM"[n // 4 % 2]

    posts("home.csv", 0, sex=sex, age=lambda n: 50 + n // 2)
    posts("away.csv", 100, gender=sex)
    posts("ages.csv", 200, age=lambda n: 50 + n // 2)

    data = paired(manifest="home.csv", test_on="away.csv")
    assert {tuple(sample.attributes) for sample in data.dataset.samples} == {("gender",)}
    assert paired(manifest="away.csv", test_on="ages.csv").task.facts == ()
