import json
import pickle
import shutil

import numpy as np
import pytest
from eeg_files import noise, write_brainvision, write_edf, write_eeglab
from manifests import read, table, write_csv

from harness.data.manifest.options import ManifestOptions
from harness.data.manifest.sources import open_manifest
from harness.errors import BenchError
from harness.io.eeg_file import read_eeg

CHANNELS = ("Fz", "C3", "Cz", "C4", "Pz", "Oz")
WRITERS = {".edf": write_edf, ".bdf": write_edf, ".set": write_eeglab, ".vhdr": write_brainvision}


class Study:
    """Participants of the alternating groups C and A."""

    def __init__(self, root, count=10, **columns):
        self.root, self.people, self.seed = root, range(count), 0
        root.mkdir()
        columns = {"participant_id": "sub-{:02}".format, "Group": lambda n: "CA"[n % 2]} | columns
        self.participants = table(count, **columns)
        self.write("participants.tsv", self.participants)

    def write(self, name, rows):
        write_csv(self.root / name, rows, delimiter="\t")

    def record(self, n, entities="task-rest", suffix=".edf", channels=CHANNELS, bad=(), under=""):
        session = [part for part in entities.split("_") if part.startswith("ses-")]
        stem = self.root.joinpath(under, f"sub-{n:02}", *session, "eeg", f"sub-{n:02}_{entities}")
        stem.parent.mkdir(parents=True, exist_ok=True)
        self.seed += 100
        values = {name: noise(self.seed + i) for i, name in enumerate([*channels, "A1"])}
        rows = [
            {"name": name, "type": "EEG", "status": "bad" if name in bad else "good"}
            for name in channels
        ]
        self.write(f"{stem}_channels.tsv", [*rows, {"name": "A1", "type": "ECG", "status": "n/a"}])
        return WRITERS[suffix](stem.with_name(f"{stem.name}_eeg{suffix}"), values)

    def record_all(self, *args, **options):
        return [self.record(n, *args, **options) for n in self.people]

    def load(self, label="Group", under="", **options):
        return read(self.root / under, columns={"label": label}, **options)

    def refusal(self, **options):
        with pytest.raises(BenchError) as error:
            self.load(**options)
        return str(error.value)


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path / "study [1]")


def channels_of(dataset):
    [channels] = {sample.inputs["eeg"].channels for sample in dataset.samples}
    return channels


def test_a_folder_is_the_same_study_as_a_table_of_its_files(study, load):
    paths = [study.record(n, suffix=[*WRITERS][n // 2 % 4]) for n in study.people]
    study.record(0, under="derivatives/clean")
    study.record(1, under="sourcedata")
    dataset, notes = study.load()
    rows = [
        {"participant_id": row["participant_id"], "label": row["Group"], "eeg": path}
        for row, path in zip(study.participants, paths, strict=True)
    ]
    assert dataset.fingerprint == load(rows, eeg_channels=CHANNELS)[0].fingerprint
    assert {sample.name for sample in dataset.samples} == {row["participant_id"] for row in rows}
    assert "BIDS: 10 recordings of 10 participants. Task: rest." in notes
    assert "Left out: a1." in notes  # an electrode's name, but channels.tsv says ECG


def test_a_folder_that_mne_bids_wrote_is_read(tmp_path):
    import mne
    from mne_bids import BIDSPath, write_raw_bids

    for n in range(2):
        source = write_edf(tmp_path / f"{n}.edf", {"Cz": noise(n), "Pz": noise(9), "Oz": noise(8)})
        raw = mne.io.read_raw_edf(source, verbose="error")
        raw.info["bads"] = ["Oz"] * n
        path = BIDSPath(f"p{n}", "pre", "rest", run=1, root=tmp_path / "bids")
        write_raw_bids(raw, path, verbose="error")
    manifest = open_manifest(str(tmp_path / "bids"), ManifestOptions())
    assert manifest.column("participant_id") == ["sub-p0", "sub-p1"]
    assert manifest.rows[0]["acq_time"].startswith("2020-01-01")
    assert manifest.readers["eeg"](manifest.folder / manifest.rows[0]["eeg"]).channels == (
        "cz",
        "pz",
    )


def test_clinical_columns_get_no_role_by_their_names(tmp_path):
    numbers = dict.fromkeys(["onset", "duration", "f1", "id", "text", "MMSE"], lambda n: n % 2 + 1)
    study = Study(tmp_path / "study", age=lambda n: 60 + n if n else "n/a", **numbers)
    study.record_all()
    dataset, notes = study.load()
    assert dataset.task.inputs == ("eeg",)
    assert {sample.inputs["eeg"].duration for sample in dataset.samples} == {2}
    assert {sample.attributes["age"] for sample in dataset.samples} >= {"", "61"}
    assert "Columns not read: onset, duration, f1, id, text, mmse." in notes
    assert "Columns not read: group," in study.load("mmse", kind="regression")[1]


def test_sessions_and_runs_are_scored_by_person_unless_the_label_is_by_session(study):
    for entities in ("ses-1_task-rest_run-1", "ses-1_task-rest_run-2", "ses-2_task-rest"):
        study.record_all(entities)
    for n in study.people:
        sessions = [{"session_id": "ses-2", "state": "on"}, {"session_id": "ses-1", "state": "off"}]
        study.write(f"sub-{n:02}/sub-{n:02}_sessions.tsv", sessions)
    dataset, notes = study.load()
    assert (len(dataset), len(set(dataset.groups))) == (30, 10)
    assert "Scores are by person" in notes
    dataset, notes = study.load("state")
    assert {(sample.target, "ses-2" in sample.name) for sample in dataset.samples} == {
        ("on", True),
        ("off", False),
    }
    assert len(set(dataset.groups)) == 10
    assert len(study.load(bids_sessions=("ses-2",))[0]) == 10
    (study.root / "sub-03/sub-03_sessions.tsv").unlink()
    assert "sub-03_ses-2_task-rest_eeg.edf: no row of a sessions.tsv" in study.refusal(
        label="state"
    )


def test_one_of_several_tasks_must_be_chosen(study):
    study.record_all("task-rest")
    study.record_all("task-oddball")
    assert "several tasks: oddball, rest. Choose with --bids-task" in study.refusal()
    assert "no task sleep. It has oddball, rest" in study.refusal(bids_tasks=("sleep",))
    assert all("task-rest" in s.origin for s in study.load(bids_tasks=("Rest",))[0].samples)
    dataset, _ = study.load("task", bids_tasks=("rest", "oddball"))
    assert dataset.task.target.classes == ("oddball", "rest")


def test_a_task_that_follows_the_label_is_shown(tmp_path):
    study, tasks = Study(tmp_path / "study", 20), ("open", "closed")
    for n in study.people:
        study.record(n, f"task-{tasks[n % 2]}")
    assert study.load(bids_tasks=tasks)[0].task.caveats == ("task predicts the label",)
    assert not study.load("task", bids_tasks=tasks)[0].task.caveats


def test_cleaned_recordings_take_the_tables_of_their_study(tmp_path):
    study = Study(tmp_path / "study", 20)
    for n, path in enumerate(study.record_all()):
        scan = {
            "filename": f"eeg/{path.name}",
            "acq_time": f"{2010 + n % 2}-03-{n + 1:02}T09:00:00",
        }
        study.write(f"sub-{n:02}/sub-{n:02}_scans.tsv", [scan])
    study.record_all("task-rest_desc-clean", ".set", under="derivatives")
    dataset, _ = study.load(under="derivatives")
    assert dataset.task.name == "own_study_derivatives"
    assert all(sample.origin.endswith("desc-clean_eeg.set") for sample in dataset.samples)
    assert "recording date predicts the label" in dataset.task.caveats


def test_the_levels_show_which_class_is_the_disorder(study):
    study.record_all()
    assert study.load()[0].task.target.positive is None
    levels = {"A": {"Description": "Alzheimer Disease Group"}, "C": "Healthy Group"}
    (study.root / "participants.json").write_text(json.dumps({"Group": {"Levels": levels}}))
    assert study.load()[0].task.target.positive == "a"
    assert study.load(classes=("c=A", "a=C"))[0].task.target.positive is None


def test_a_bad_channel_is_left_out_of_all_recordings_of_the_chosen_classes(tmp_path):
    study = Study(tmp_path / "study", 15, Group=lambda n: "CAF"[n % 3])
    for n in study.people:
        study.record(n, bad={1: ["C3"], 2: ["Pz"]}.get(n, ()))
    dataset, notes = study.load(classes=("A", "C"))
    assert channels_of(dataset) == ("c4", "cz", "fz", "oz", "pz")
    assert "bad in 1 recording are left out of all: c3." in notes


def test_interpolation_that_follows_the_label_is_shown(tmp_path):
    study = Study(tmp_path / "study", 20)
    for n in study.people:
        study.record(n, bad=[["C3", "Fz"], ["C4", "Oz"]][n % 2])
    assert "4 of the 6 channels are bad in some recording" in study.refusal()
    dataset, notes = study.load(interpolate_bad_channels=True)
    assert len(channels_of(dataset)) == 6
    assert "interpolated in 20 recordings: c3, c4, fz, oz." in notes
    assert dataset.task.caveats == ("interpolation of c3 and 3 more traits predict the label",)
    assert study.load(eeg_channels=CHANNELS)[0].fingerprint == dataset.fingerprint
    assert "too few good channels to interpolate c3" in study.refusal(eeg_channels=("C3", "Cz"))


def test_the_number_of_bad_channels_is_tested_against_the_label(tmp_path):
    study = Study(tmp_path / "study", 20)
    for n in study.people:
        study.record(n, bad=["C3"] * (n % 2))
    assert study.load()[0].task.caveats == ("number of bad channels predicts the label",)


def test_a_bad_channel_is_rebuilt_from_its_neighbours(tmp_path):
    shared = noise(0, seconds=600)
    values = {name: shared + noise(n + 1, seconds=600) / 10 for n, name in enumerate(CHANNELS)}
    path = write_eeglab(tmp_path / "a.set", values | {"Cz": np.full(len(shared), np.nan)})
    signal = pickle.loads(pickle.dumps(read_eeg(path, bad={"cz"})))
    by_name = dict(zip(signal.channels, signal.values, strict=True))
    assert np.std(by_name["cz"] - shared) < 0.15 * np.std(shared)
    np.testing.assert_allclose(by_name["c3"], values["C3"], atol=1e-3)
    with pytest.raises(BenchError, match="e200 have no position"):
        read_eeg(write_eeglab(tmp_path / "b.set", values | {"E200": shared}), bad={"cz"})


def test_only_channels_that_all_have_are_read(study):
    study.record_all()
    study.record(3, channels=CHANNELS[1:])
    assert "fz" not in channels_of(study.load()[0])
    study.record(3, channels=("O1", "O2"))
    message = study.refusal()
    assert "0 EEG channels in common" in message
    assert "sub-03_task-rest_eeg.edf: eeg has no channel c3" in message


def test_one_channels_table_may_serve_the_whole_study(study):
    study.record_all(bad=["Oz"])
    for sidecar in list(study.root.rglob("*_channels.tsv")):
        sidecar.replace(study.root / "task-rest_channels.tsv")
    assert channels_of(study.load()[0]) == ("c3", "c4", "cz", "fz", "pz")
    (study.root / "task-rest_channels.tsv").replace(study.root / "task-other_channels.tsv")
    assert len(channels_of(study.load()[0])) == 7


def test_links_to_fetched_content_are_followed(study, tmp_path):
    study.record_all(suffix=".vhdr")
    before = study.load()[0].fingerprint
    for number, path in enumerate(list(study.root.rglob("*.*"))):
        path.symlink_to(path.replace(tmp_path / f"MD5E-{number}{path.suffix}"))
    assert study.load()[0].fingerprint == before


def test_all_problems_are_in_one_list(tmp_path):
    study = Study(tmp_path / "study", 20, Group=lambda n: "CA"[n % 2] if n else "n/a")
    paths = study.record_all(suffix=".vhdr")
    study.write("participants.tsv", [*study.participants, study.participants[1] | {"Group": "C"}])
    study.record(20, "task-rest_run-1")
    study.record(20, "task-rest_run-2")
    study.record(6, "task-rest_take-2")
    shutil.copy(paths[7], paths[8].parent)
    for path in (paths[2], paths[3].with_suffix(".eeg")):
        path.unlink()
        path.symlink_to("../../.git/annex/objects/x")
    paths[4].write_text("/annex/objects/MD5E-s1--0.vhdr")
    message = study.refusal()
    for cause in (
        "8 problems",
        "group is n/a for sub-00_task-rest_eeg.vhdr",
        "participants.tsv row 22: sub-01 is also on an earlier row",
        "sub-20 has recordings, but is not in participants.tsv",
        "take-2_eeg.edf: its name is not valid in BIDS",
        "sub-08/eeg/sub-07_task-rest_eeg.vhdr: its name and its folder differ",
    ):
        assert cause in message
    assert message.count("datalad get") == 3
    assert "sub-20 has recordings" in study.refusal(classes=("A", "C"))


def test_harmless_gaps_are_noted(tmp_path):
    study = Study(tmp_path / "study", 14, Group=lambda n: n % 2 if n else "n/a")
    for n in range(13):
        study.record(n)
    for options in ({"classes": ("0", "1")}, {"kind": "regression"}):
        dataset, notes = study.load(**options)
        assert len(dataset) == 12
        assert "no such recording: sub-13." in notes
        assert "their group is n/a: sub-00_task-rest_eeg.edf." in notes


def test_what_is_not_a_bids_study_is_refused(study, refusal):
    assert "has no EEG recording where BIDS puts them" in study.refusal()
    (study.root / "code").mkdir()
    assert "nor a BIDS folder" in study.refusal(under="code")
    assert "is not a BIDS folder" in refusal([{"label": 1, "text": "a"}], bids_tasks=("rest",))
    study.record_all()
    study.write("participants.tsv", [{"participant_id": "x", "Group": "A"}])
    assert "sub-00 has recordings, but is not in participants.tsv" in study.refusal()
    study.write("participants.tsv", [{"subject": "sub-00", "Group": "A"}])
    assert "BIDS requires participant_id" in study.refusal()
