"""Who is who: nobody crosses a split unless the result says so, and no clean study is stopped."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from manifests import fold_sizes, group_count, prose, read, table

from harness.errors import BenchError

PEOPLE, CLIPS = 30, 4


def clips(**columns):
    """Four clips each of thirty people, whose labels alternate."""
    label = {"text": prose, "label": lambda n: ["control", "ad"][n // CLIPS % 2]}
    return table(PEOPLE * CLIPS, **label | columns)


def person(n):
    return f"s{n // CLIPS}"


def shuffled(rows):
    return [rows[n] for n in np.random.default_rng(0).permutation(len(rows))]


def protocol_and_caveats(dataset):
    return dataset.task.protocol().name, dataset.task.caveats


@pytest.mark.parametrize(
    "column", ["pid", "PTID", "actor", "RID", "Patient #", "ParticipantID", "USUBJID", "user_name"]
)
def test_a_person_is_known_by_name(load, column):
    dataset, _ = load(clips(**{column: person}))
    assert (group_count(dataset), *protocol_and_caveats(dataset)) == (PEOPLE, "strict", ())


@pytest.mark.parametrize("group", [lambda n: n % CLIPS, lambda n: n // CLIPS % 2, lambda n: n % 12])
def test_a_group_column_does_not_hide_the_people(load, group):
    dataset, _ = load(clips(speaker=person, group=group))
    assert dataset.fingerprint == load(clips(speaker=person))[0].fingerprint


def test_a_group_of_people_is_kept_together_too(load):
    assert group_count(load(clips(speaker=person, group=lambda n: n // 8))[0]) == PEOPLE / 2


def test_a_given_split_is_checked_for_people_and_for_groups(refusal):
    def split(n):
        return "test" if n % CLIPS == 3 else "train"

    hidden = clips(participant_id=person, group=lambda n: n % CLIPS, split=split)
    assert "the participant_id 's0' is on both sides" in refusal(hidden)
    assert "the group 's0' is on both sides" in refusal(clips(uid=str, group=person, split=split))


@pytest.mark.parametrize(
    "code",
    [
        person,
        lambda n: 1000 + n // CLIPS,
        lambda n: n // CLIPS // 2 + 15 * (n // CLIPS % 2),  # numbered class by class
        lambda n: "" if n < 8 else person(n),
    ],
)
@pytest.mark.parametrize(
    "beside",
    [{}, {"group": lambda n: n % 12}, {"group": lambda n: n // 2}, {"subject": "Re: {}".format}],
)
def test_a_person_is_known_by_contents(load, refusal, code, beside):
    rows = shuffled(clips(who=code, **beside))
    assert "the column who looks like a person" in refusal(rows)
    assert "Columns not read: who" in load(rows, ignore_columns=("who",))[1]


def test_the_flag_that_the_refusal_names_settles_it(load):
    dataset, _ = load(clips(who=person), columns={"group": "who"})
    assert dataset.fingerprint == load(clips(speaker=person))[0].fingerprint


def test_a_person_is_seen_though_a_diagnosis_changes_or_is_a_number(refusal):
    rows = clips(who=person)
    rows[0]["label"], rows[5]["label"] = "ad", "control"
    assert "looks like a person" in refusal(rows)
    assert "looks like a person" in refusal(
        clips(who=person, label=lambda n: n // CLIPS % 13), kind="regression"
    )


def test_only_people_are_scored_as_one(load):
    families = clips(participant=str, group=person)
    assert load(families)[0].people is None
    assert len(set(load(clips(participant=lambda n: f"1.{n // CLIPS + 1}"))[0].people)) == PEOPLE


def test_a_persons_number_is_no_feature(refusal):
    rows = clips(text=None, pitch=lambda n: n % 7 + 0.5, who=lambda n: n // CLIPS)
    assert "the column who looks like a person" in refusal(rows, features=("*",))


@pytest.mark.parametrize("seed", range(5))
def test_covariates_raise_no_alarm(load, seed):
    random = np.random.default_rng(seed)
    points = random.integers(10, 31, 150)
    rows = table(
        150,
        text=prose,
        label=lambda n: "ad" if points[n] < 22 else "control",
        mmse=lambda n: points[n],
        ace=lambda n: points[n] * 3,  # a scale that no list of names knows
        born=lambda n: random.integers(1930, 1960),
        town=lambda n: f"t{random.integers(20)}",
        clinic=lambda n: "memory" if points[n] < 22 else "gp",
        drug=lambda n: f"d{random.integers(6)}" if points[n] < 22 else "none",
        patient=lambda n: int(points[n] < 22),
    )
    assert group_count(load(rows)[0]) == 150
    assert group_count(load(sorted(rows, key=lambda row: row["ace"]))[0]) == 150


def test_without_people_the_protocol_is_not_called_strict(load):
    for asked in (None, "strict", "k_fold"):
        dataset, notes = load(clips(), protocol=asked)
        assert protocol_and_caveats(dataset) == ("k_fold", ("not split by person",))
    assert "--group-column" in notes
    dataset, _ = load(clips(split=lambda n: "test" if n < 24 else "train"))
    assert protocol_and_caveats(dataset) == ("given", ("not split by person",))


def test_a_chosen_group_keeps_people_together_or_says_that_it_does_not(load):
    sessions, _ = load(clips(speaker=person, visit=lambda n: n // 2), columns={"group": "visit"})
    assert (group_count(sessions), *protocol_and_caveats(sessions)) == (PEOPLE, "strict", ())
    tasks, _ = load(clips(speaker=person, task=lambda n: n % 5), columns={"group": "task"})
    assert protocol_and_caveats(tasks) == ("k_fold", ("not split by person",))


@pytest.mark.parametrize("split", [None, lambda n: "test" if n >= 96 else "train"])
def test_a_recurring_cast_runs_as_the_refusal_advises(load, refusal, split):
    rows = clips(
        dialogue=person,
        turn_order=lambda n: n % CLIPS,
        speaker=lambda n: f"actor{(n // CLIPS + n % 2) % 6}",
        split=split,
    )
    assert "--group-column 'dialogue'" in refusal(rows)
    dataset, _ = load(rows, columns={"group": "dialogue"})
    assert (group_count(dataset), dataset.task.caveats) == (PEOPLE, ("not split by person",))
    assert len({sample.inputs["speaker"] for sample in dataset.samples}) == 6
    assert sum(fold_sizes(dataset)) == (24 if split else 120)


MELD = Path(os.environ.get("BENCH_DATA_DIR", "")) / "meld"
IN_MELD = {"text": "Utterance", "label": "Emotion"}


@pytest.mark.skipif(not MELD.is_dir(), reason="needs MELD's tables in $BENCH_DATA_DIR/meld")
def test_meld_runs_by_speaker_and_under_its_official_split(tmp_path):
    by_speaker, _ = read(MELD / "train_sent_emo.csv", columns=IN_MELD)
    assert protocol_and_caveats(by_speaker) == ("strict", ())
    assert min(fold_sizes(by_speaker)) > 1800

    parts = ("train", "dev", "test")
    tables = [pd.read_csv(MELD / f"{part}_sent_emo.csv").assign(split=part) for part in parts]
    pd.concat(tables).to_csv(tmp_path / "meld.csv", index=False)
    columns = IN_MELD | {"dialogue": "Dialogue_ID", "turn_order": "Utterance_ID"}
    with pytest.raises(BenchError, match=r"1 problem\n.*--group-column 'dialogue_id'"):
        read(tmp_path / "meld.csv", columns=columns)
    official, _ = read(tmp_path / "meld.csv", columns=columns | {"group": "dialogue_id"})
    assert protocol_and_caveats(official) == ("given", ("not split by person",))
    assert (group_count(official), fold_sizes(official)) == (1432, [2610])
