"""Rows that are parts of recordings."""

import numpy as np
import pytest
import soundfile
from eeg_files import write_edf
from manifests import group_count, table

RATE = 8000


def sound(file):
    return np.random.default_rng(file).normal(0, 0.1, 2 * RATE).astype("float32")


@pytest.fixture(autouse=True)
def recordings(tmp_path):
    for file in range(10):
        soundfile.write(tmp_path / f"{file}.wav", sound(file), RATE, "FLOAT")


def halves(**columns):
    return table(20, **{"audio": lambda n: f"{n // 2}.wav", "label": lambda n: n % 2} | columns)


def in_order(dataset, name):
    samples = sorted(dataset.samples, key=lambda sample: int(sample.origin.split()[-1]))
    return [sample.inputs[name] for sample in samples]


@pytest.mark.parametrize(
    ("times", "columns"),
    [
        ({"start": lambda n: n % 2, "end": lambda n: n % 2 + 1}, {}),
        ({"Onset (s)": lambda n: f"{n % 2},0", "Duration": lambda n: 1}, {}),
        ({"start_ms": lambda n: n % 2 * 1000, "end_ms": lambda n: n % 2 * 1000 + 1000}, {}),
        ({"StartTime": lambda n: f"00:00:0{n % 2},000", "stop": lambda n: f"0:0{n % 2 + 1}"}, {}),
        ({"utt_start": lambda n: n % 2, "utt_end": lambda n: n % 2 + 1}, {}),
        ({"offset": lambda n: n % 2, "duration": lambda n: 1}, {}),
        ({"at": lambda n: n % 2, "duration": lambda n: 1}, {"start": "at", "end": "duration"}),
        ({"von": lambda n: n % 2, "bis": lambda n: n % 2 + 1}, {"start": "von", "end": "bis"}),
    ],
)
def test_each_row_is_its_part_and_a_recording_stays_on_one_side(load, times, columns):
    dataset, _ = load(halves(**times), columns=columns)
    for n, part in enumerate(in_order(dataset, "audio")):
        np.testing.assert_array_equal(part.load(), np.split(sound(n // 2), 2)[n % 2])
    assert group_count(dataset) == 10


def test_a_recording_stays_on_one_side_under_two_names(load, tmp_path):
    for n in range(20):
        (tmp_path / f"copy{n}.wav").write_bytes((tmp_path / f"{n // 2}.wav").read_bytes())
    times = {"start": lambda n: n % 2, "end": lambda n: n % 2 + 1}
    dataset, _ = load(halves(audio="copy{}.wav".format, **times))
    assert group_count(dataset) == 10


def test_eeg_is_cut_too(load, tmp_path):
    for file in range(10):
        write_edf(tmp_path / f"{file}.edf", {"C3": (100 * sound(file)[:256]).round()})
    eeg = {"audio": None, "eeg": lambda n: f"{n // 2}.edf"}
    dataset, _ = load(halves(**eeg, start=lambda n: n % 2, end=lambda n: n % 2 + 1))
    np.testing.assert_allclose(
        in_order(dataset, "eeg")[3].values[0], 100 * sound(1)[128:256], atol=0.51
    )


def test_clips_that_keep_their_times_in_a_longer_recording_are_read_whole(load):
    clips = {"audio": "{}.wav".format, "start": lambda n: 5 * n, "end": lambda n: 5 * n + 2}
    dataset, _ = load(table(10, label=lambda n: n % 2, **clips))
    assert {audio.duration for audio in in_order(dataset, "audio")} == {2}


def test_the_onset_and_duration_of_an_illness_cut_nothing(load):
    history = {"audio": "{}.wav".format, "onset": lambda n: 0.5, "duration": lambda n: 1}
    dataset, _ = load(table(10, label=lambda n: n % 2, **history))
    assert {audio.duration for audio in in_order(dataset, "audio")} == {2}


def test_times_that_cannot_be_used_are_named(refusal):
    assert "--end-column" in refusal(halves(start=lambda n: n % 2))
    assert "--start-column and --end-column" in refusal(
        halves(t0=lambda n: n % 2, label=lambda n: n // 2 % 2)
    )
    message = refusal(halves(start=lambda n: n % 2 * RATE, end=lambda n: (n % 2 + 1) * RATE))
    assert "row 2: audio 0.wav has no stretch from 0 to 8000 s" in message
    assert "times are in seconds" in message
    assert "row 2: start is empty" in refusal(
        halves(start=lambda n: (n and 0.5) or "", end=lambda n: 1)
    )
