"""The corpora of resting EEG: their traps, and the full releases that cut copies stand for."""

import gzip
from collections import Counter

import numpy as np
import pytest
from corpora import edit, load, one, refusal
from scipy.io import loadmat

from harness import CorpusFiles
from harness.data.folds import crossing, make_folds
from harness.registry import installed


def unpacked(source, pattern, folder):
    for file in CorpusFiles(source).find(pattern):
        (folder / file.path.name).symlink_to(file.path)
    return folder


def rewrite(link, change):
    content = link.read_bytes()
    link.unlink()
    link.write_bytes(change(content))


def is_official(task, folder):
    return load(task, folder).fingerprint == installed().tasks[task].protocol().fingerprint


@pytest.mark.parametrize("task", ["ds004504", "mumtaz", "guinea_bissau"])
def test_the_leaky_protocol_puts_windows_of_one_person_on_both_sides(task, stand_in):
    people, windows = (load(task, stand_in(task), name) for name in (None, "leaky_windows"))
    assert len(people) == len({sample.person for sample in windows.samples}) == 20
    assert Counter(sample.inputs["eeg"].duration for sample in windows.samples) == {4: 60}
    signal = windows.samples[0].inputs["eeg"]
    assert len(signal.channels) == len(signal.values)
    assert crossing(windows.groups, make_folds(windows, windows.task.protocol("leaky_windows"))[0])


def test_ds004504_keeps_the_time_point_between_two_chunks_once(stand_in):
    folder = stand_in("ds004504")
    chunks = [loadmat(one(folder, f"sub-901_eeg_chunk_{n}.set"))["data"] for n in range(4)]
    [sample] = (s for s in load("ds004504", folder).samples if s.person == "sub-901")
    expected = np.hstack([*(chunk[:, :-1] for chunk in chunks), chunks[-1][:, -1:]])
    assert np.array_equal(sample.inputs["eeg"].values, expected)


def test_ds004504_lists_all_that_is_wrong(own_stand_in, capsys):
    folder = own_stand_in("ds004504")
    one(folder, "sub-901_eeg_chunk_2.set").unlink()
    one(folder, "sub-902_eeg_chunk_0.set").write_text("damaged")
    one(folder, "sub-904_eeg_chunk_1.set").write_bytes(one(folder, "sub-905*1.set").read_bytes())
    edit(folder / "participants.tsv", "sub-907", "sub-999")
    message = refusal(capsys, "ds004504", folder)
    assert "sub-901: it lacks chunk 2" in message
    assert "sub-902: is damaged, or is not the corpus's EEGLAB file sub-902_eeg_chunk_0" in message
    assert "sub-904_eeg_chunk_1.set does not continue the chunk before it" in message
    assert "sub-907: it has no row in participants.tsv" in message


def test_ds004504_passes_over_later_chunks(real_data, tmp_path):
    unpacked(real_data("ds004504"), r".*\.(set|tsv)", tmp_path)
    for number in (4, 10, 13):
        (tmp_path / f"sub-001_eeg_chunk_{number}.set").write_text("not read")
    assert is_official("ds004504", tmp_path)


def test_mumtaz_is_the_same_from_longer_recordings_and_hides_its_extra_channels(
    real_data, tmp_path
):
    def twice_as_long(edf):
        return edf[:236] + b"120".ljust(8) + edf[244:] + edf[int(edf[184:192]) :]

    unpacked(real_data("mumtaz"), r".*\.edf", tmp_path)
    rewrite(tmp_path / "6921143_H S15 EO.edf", twice_as_long)
    rewrite(tmp_path / "MDD S2 EO.edf", twice_as_long)
    (tmp_path / "MDD S2  EC.edf").write_text("not read")
    samples = load("mumtaz", tmp_path).samples  # refused unless it has the official fingerprint

    assert {sample.inputs["eeg"].values.shape for sample in samples} == {(19, 60 * 256)}
    assert Counter((s.target, s.recording["number of channels"]) for s in samples) == {
        ("control", 22): 24,
        ("control", 20): 4,
        ("depression", 22): 3,
        ("depression", 20): 28,
    }


def test_mumtaz_names_a_recording_that_is_damaged_or_short(real_data, tmp_path, capsys):
    unpacked(real_data("mumtaz"), r"H S[12] EO\.edf", tmp_path)
    rewrite(tmp_path / "H S1 EO.edf", lambda edf: edf[: len(edf) // 2])
    rewrite(tmp_path / "H S2 EO.edf", lambda edf: edf[:100])
    message = refusal(capsys, "mumtaz", tmp_path)
    assert "H S1 EO.edf: lasts 29.0 s, and 60 s are needed" in message
    assert "H S2 EO.edf: is damaged" in message


def test_guinea_bissau_is_the_same_from_longer_and_unpacked_recordings(real_data, tmp_path):
    unpacked(real_data("guinea_bissau"), r".*\.csv(\.gz)?", tmp_path)
    lines = gzip.decompress((tmp_path / "signal-1.csv.gz").read_bytes()).splitlines(keepends=True)
    (tmp_path / "signal-1.csv.gz").unlink()
    (tmp_path / "signal-1.csv").write_bytes(b"".join(lines + lines[1:999]))
    (tmp_path / "signal-3-1.csv.gz").write_text("a Nigerian recording")
    samples = load("guinea_bissau", tmp_path).samples  # refused unless it is official

    on_27_may = (s.target for s in samples if s.recording["recording date"] == 18409)
    assert Counter(on_27_may) == {"epilepsy": 48, "control": 3}
    assert all(abs(np.median(sample.inputs["eeg"].values)) < 1 for sample in samples)


def test_guinea_bissau_lists_all_that_is_wrong(own_stand_in, capsys):
    folder = own_stand_in("guinea_bissau")
    edit(one(folder, "metadata*"), "/5/2020", " May")
    one(folder, "signal-902.*").unlink()
    one(folder, "signal-903.*").write_text("damaged")
    one(folder, "signal-922.*").unlink()  # began with open eyes, and so is not needed
    message = refusal(capsys, "guinea_bissau", folder)
    assert "3 problems" in message
    assert "signal-901.csv.gz: its startTime" in message
    assert "signal-902.csv.gz: is missing" in message
    assert "signal-903.csv.gz: is damaged" in message
