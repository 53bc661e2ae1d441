from datetime import date

import numpy as np
import pytest
import soundfile
from encoded_audio import RATE, babble, encode
from scipy.signal import resample_poly, welch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from harness.data.modalities.audio import AUDIO
from harness.io.audio import read_audio

LABELS = ["control", "case"]


def study(folder, rates, count):
    """The same kind of sound in both classes, each at its own rate."""
    for n in range(count):
        sound = resample_poly(babble(n, 0.5), rates[n % 2], RATE)
        soundfile.write(folder / f"{n}.wav", sound, rates[n % 2])
    return [{"audio": f"{n}.wav", "label": LABELS[n % 2]} for n in range(count)]


def accuracy_from_spectra(recordings, labels):
    spectra = np.log([welch(audio.load(RATE), nperseg=128)[1] for audio in recordings])
    model = make_pipeline(StandardScaler(), LogisticRegression())
    return cross_val_score(model, spectra, labels).mean()


def test_the_rate_does_not_give_the_label_away(load, tmp_path):
    rates = 8000, 16_000
    rows = study(tmp_path, rates, 60)
    as_recorded = [read_audio(tmp_path / row["audio"]) for row in rows]
    assert accuracy_from_spectra(as_recorded, [row["label"] for row in rows]) == 1

    dataset, notes = load(rows)
    recordings = [sample.inputs["audio"] for sample in dataset.samples]
    assert accuracy_from_spectra(recordings, [sample.target for sample in dataset.samples]) < 0.65
    assert {audio.rate for audio in recordings} == {rates[0]}
    assert {AUDIO.traits(audio)["sampling rate"] for audio in recordings} == set(rates)
    assert "low-passed" in notes


def test_a_study_at_one_rate_is_untouched(load, tmp_path):
    rows = study(tmp_path, (8000, 8000), 10)
    dataset, notes = load(rows)
    expected = {read_audio(tmp_path / row["audio"]) for row in rows}
    assert {sample.inputs["audio"] for sample in dataset.samples} == expected
    assert "low-passed" not in notes


def test_traits_tell_how_it_was_recorded(tmp_path):
    audio = read_audio(encode(tmp_path / "a.wav", babble(0), 48_000, channels=2))
    assert AUDIO.traits(audio.excerpt([(0, 1.5)]).band_limited(3400)) == {
        "format": "WAV (PCM_16)",
        "sampling rate": 48_000,
        "bandwidth": 8000,  # it was upsampled
        "channels": 2,
        "duration": 1.5,
    }
    assert AUDIO.traits(read_audio(encode(tmp_path / "b.wav", babble(0))))["bandwidth"] == RATE / 2


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.wav", {"tags": {"date": "2021-03-04"}}),
        ("a.wav", {"tags": {"origination_date": "2021:03:04"}, "write_bext": "1"}),
        ("a.mp3", {"tags": {"date": "2021-03-04"}}),
        ("a.opus", {"tags": {"date": "2021-03-04"}}),
        ("a.m4a", {"tags": {"creation_time": "2021-03-04T10:00:00Z"}}),
        ("a.webm", {"tags": {"creation_time": "2021-03-04T10:00:00Z"}}),
    ],
)
def test_the_recording_date_is_the_one_that_the_file_states(tmp_path, name, options):
    traits = AUDIO.traits(read_audio(encode(tmp_path / name, babble(0, 0.3), **options)))
    assert traits["recording date"] == (date(2021, 3, 4) - date(1970, 1, 1)).days


def test_transcripts_whose_only_speaker_is_not_par(load, tmp_path):
    for n in range(10):
        (tmp_path / f"{n}.cha").write_text(f"@Begin\n*CHI:\tw{n} °w{n + 10}° .\n@End\n", "utf-8")
    dataset, _ = load([{"text": f"{n}.cha", "label": LABELS[n % 2]} for n in range(10)])
    texts = {sample.inputs["text"] for sample in dataset.samples}
    assert texts == {f"w{n} w{n + 10} ." for n in range(10)}
