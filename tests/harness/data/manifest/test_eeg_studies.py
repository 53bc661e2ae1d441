import zipfile
from datetime import date

import numpy as np
import pytest
from eeg_files import noise, wave, write_edf, write_fif
from manifests import posts
from scipy.signal import resample_poly, welch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import scale

from harness import Signal
from harness.data.modalities.eeg import EEG
from harness.io.eeg_file import read_eeg


@pytest.fixture
def study(tmp_path):
    """Rows of alternating classes. `write` gets a path without a suffix, and the row's number."""

    def study(write, count=10):
        names = [write(tmp_path / str(n), n).name for n in range(count)]
        return posts(count, text=None, group=None, label=lambda n: n % 2, eeg=names.__getitem__)

    return study


def edf(path, channels, **options):
    return write_edf(path.with_suffix(".edf"), channels, **options)


def csv(path, channels):
    path, columns = path.with_suffix(".csv"), np.transpose([*channels.values()])
    np.savetxt(path, columns, delimiter=",", header=",".join(channels), comments="")
    return path


def signals_of(dataset):
    return [sample.inputs["eeg"] for sample in dataset.samples]


def test_channels_must_agree_or_be_chosen(study, load, refusal):
    rows = study(lambda path, n: edf(path, {"Cz": noise(n)} | ({} if n else {"O1": wave(4)})))
    assert "has o1, unlike most recordings" in refusal(rows)
    _, notes = load(rows, eeg_channels=("Cz",))
    assert "EEG at 64 Hz. Channels: cz. Left out: o1." in notes


@pytest.mark.parametrize("rate", [None, 256, 100])
def test_the_sampling_rate_does_not_give_the_class_away(study, load, tmp_path, rate):
    def write(path, n):
        return edf(path, {"Cz": noise(n, 256 if n % 2 else 128, 8)}, seconds=8)

    def accuracy(signals):
        spectra = [np.log(welch(signal.values[0], nperseg=64)[1]) for signal in signals]
        return cross_val_score(LogisticRegression(), scale(spectra), np.arange(40) % 2).mean()

    dataset, notes = load(study(write, 40), eeg_rate=rate)
    bandwidth = 40 if rate == 100 else 51.2
    assert f"give 128, 256 Hz, so they are resampled. All are low-passed at {bandwidth} Hz" in notes
    # As a saved model reads them, one at a time.
    resampled = [read_eeg(tmp_path / f"{n}.edf", rate=rate or 128) for n in range(40)]
    limited = [signal.band_limited(bandwidth) for signal in resampled]
    seen = {(signal.digest, signal.bandwidth) for signal in signals_of(dataset)}
    assert seen == {(signal.digest, bandwidth) for signal in limited}
    assert accuracy(limited) < 0.7
    assert rate == 100 or accuracy(resampled) > 0.9


def test_a_study_at_one_rate_is_left_as_it_is(study, load):
    dataset, _ = load(study(lambda path, n: csv(path, {"Cz": noise(n)})), eeg_rate=64)
    seen = {(signal.digest, signal.bandwidth) for signal in signals_of(dataset)}
    assert seen == {(Signal(noise(n), 64).digest, None) for n in range(10)}


def test_times_that_contradict_the_given_rate_are_believed_and_noted(study, load):
    rows = study(lambda path, n: csv(path, {"time": np.arange(500) / 250, "Cz": noise(n, 250)}))
    dataset, notes = load(rows, eeg_rate=256)
    assert {(signal.rate, signal.duration) for signal in signals_of(dataset)} == {(256, 2)}
    assert "headers or times give 250 Hz, so they are resampled" in notes


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path, values: edf(path, {"Cz": values}, unit=""), "states no unit of voltage"),
        (lambda path, values: edf(path, {"Cz": values}, unit="mV"), "00 times larger"),
        (lambda path, values: csv(path, {"Cz": values / 1e6}), "1,000,000 times smaller"),
        (lambda path, values: csv(path, {"Cz": values * 40}), "40 times larger"),
    ],
)
def test_recordings_in_another_unit_are_refused(study, refusal, write, cause):
    rows = study(lambda p, n: write(p, noise(n)) if n % 2 else edf(p, {"Cz": noise(n)}))
    lines = [line for line in refusal(rows, eeg_rate=64).splitlines() if cause in line]
    assert [line.split(":")[0].strip() for line in lines] == [f"row {n}" for n in (3, 5, 7, 9, 11)]


def test_plain_text_in_two_units_is_refused(study, refusal):
    rows = study(lambda path, n: csv(path, {"Cz": noise(n) * (45 if n % 2 else 1)}))
    assert "in another unit" in refusal(rows, eeg_rate=64)


def test_a_nameless_trigger_is_left_out(study, load):
    def write(path, n):
        np.savetxt(path := path.with_suffix(".txt"), np.c_[noise(n), np.arange(128) // 16 % 2 * 5])
        return path

    assert "Channels: 1. Left out: 2." in load(study(write), eeg_rate=64)[1]


def test_one_unit_needs_no_name(study, load):
    load(study(lambda path, n: edf(path, {"Cz": noise(n)}, unit="")))
    _, notes = load(study(lambda p, n: (edf, csv)[n % 2](p, {"Cz": noise(n)})), eeg_rate=64)
    assert "EEG at 64 Hz. Channels: cz." in notes


def test_eye_and_trigger_channels_are_left_out(study, load):
    def write(path, n):
        trigger = 100.0 * (np.arange(128) % (16 if n % 2 else 128) == 0)
        eyes = {"LEOG": wave(1), "REOG": wave(2)}
        return edf(path, {"C3": noise(n), "C4": noise(n + 10), **eyes, "DIG DTRIG": trigger})

    assert "Channels: c3, c4. Left out: leog, reog, dig dtrig." in load(study(write))[1]


def test_counters_and_sensors_are_left_out(study, load):
    def write(path, n):
        time, eeg = np.arange(500), {"C3": noise(n, 250), "C4": noise(n + 10, 250)}
        sensors = {"Accel X": wave(1, 250), "Battery": 90 - time // 400}
        return csv(path, {"Sample Index": time % 256, **eeg, **sensors})

    _, notes = load(study(write), eeg_rate=250)
    assert "Channels: c3, c4. Left out: sample index, accel x, battery." in notes


def test_traits_are_those_of_the_file(tmp_path):
    path = edf(
        tmp_path / "a", {"Cz": noise(0, 128), "ECG": noise(1, 128)}, filters="HP:0.5Hz LP:35Hz"
    )
    path.write_bytes(path.read_bytes().replace(b"Startdate X X X X    ", b"Startdate 01-JAN-2020"))
    assert EEG.traits(EEG.cut(read_eeg(path, rate=64).band_limited(20), 0, 1.5)) == {
        "format": "EDF",
        "filters": "high-pass 0.5 Hz and low-pass 35 Hz",
        "recording date": (date(2020, 1, 1) - date(1970, 1, 1)).days,
        "sampling rate": 128,
        "number of channels": 2,
        "duration": 1.5,
    }


def test_one_recording_in_several_formats_is_paired(tmp_path):
    values = np.random.default_rng(0).normal(0, 50, 1024)
    hum = wave(10, 128, 8)
    signals = [
        read_eeg(edf(tmp_path / "a", {"Cz": values.round()}, seconds=8)),
        *(Signal(hum + noise(n, 128, 8), 128) for n in range(20)),  # these correlate at 0.99
        read_eeg(write_fif(tmp_path / "a.fif", {"Cz": resample_poly(values, 2, 1)}, 256)),
        read_eeg(csv(tmp_path / "a", {"Cz": values / 1000}), rate=128),
        Signal([*values[:500], *noise(99, 131, 4)], 128),  # only begins alike
    ]
    assert [*EEG.near_copies(signals)] == [(0, 21), (0, 22), (21, 22)]
    assert [*EEG.near_copies(signals[::-1])] == [(1, 2), (1, 23), (2, 23)]


def test_real_seizures_are_neither_another_unit_nor_copies(real_data, tmp_path):
    for name in "ZS":
        with zipfile.ZipFile(real_data("bonn") / f"{name}.zip") as archive:
            archive.extractall(tmp_path)
    signals = [read_eeg(path, rate=173.61) for path in tmp_path.rglob("[ZS]*.txt")]
    assert len(signals) == 200
    assert not EEG.harmonise(signals).mismatches
    assert not [*EEG.near_copies(signals)]
