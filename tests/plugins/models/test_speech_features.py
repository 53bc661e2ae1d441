"""openSMILE's features, and those of a frozen speech encoder."""

from typing import get_args

import numpy as np
import pytest
import soundfile
from opensmile import FeatureLevel

from harness import Checkpoint, join_audio, read_audio
from harness_plugins.models.backbones import speech
from harness_plugins.models.features import acoustic
from harness_plugins.models.features.acoustic import SetName, frame_descriptors, functionals

SIZES = {"eGeMAPSv02": 88, "ComParE_2016": 6373, "IS09": 384, "IS10": 1582, "IS13": 6373}
TINY = Checkpoint("random:wav2vec2")


@pytest.fixture
def tone(tmp_path):
    def make(seconds, pitch=200, peak=0.5, rate=16_000):
        path = tmp_path / f"{seconds}-{pitch}-{peak}-{rate}.wav"
        time = np.arange(round(seconds * rate)) / rate
        soundfile.write(path, peak * np.sin(2 * np.pi * pitch * time), rate, "FLOAT")
        return read_audio(path)

    return make


@pytest.mark.parametrize("level", [FeatureLevel.Functionals, FeatureLevel.LowLevelDescriptors])
def test_a_long_recording_is_streamed_to_the_same_values(tone, monkeypatch, level):
    clip = tone(2)
    whole = acoustic._extract(clip, "eGeMAPSv02", level)
    monkeypatch.setattr(acoustic, "LONG_SECONDS", 1)
    np.testing.assert_array_equal(acoustic._extract(clip, "eGeMAPSv02", level), whole)


@pytest.mark.parametrize("name", get_args(SetName))
def test_a_clip_shorter_than_a_frame_has_every_feature(tone, name):
    clip = tone(0.005)
    features = functionals([clip], name)
    assert features.shape == (1, SIZES[name])
    assert np.isfinite(features).all()
    assert np.isfinite(frame_descriptors([clip], name)[0]).all()


def test_pitch_is_right_at_any_rate(tone):
    features = functionals([tone(0.5, 220, rate=rate) for rate in (8000, 44_100)], "eGeMAPSv02")
    assert features[:, 0] == pytest.approx(36, abs=0.2)  # semitones above 27.5 Hz


def test_deltas_follow_their_frames(tone):
    (frames,) = frame_descriptors(
        [join_audio([tone(0.5, peak=0.1), tone(0.5)])], "IS09", deltas=True
    )
    assert frames.shape == (pytest.approx(100, abs=2), 32)
    assert frames[:, 16].argmax() == pytest.approx(49, abs=1)  # where the energy steps up


@pytest.mark.parametrize("peak", [1, 1.3])
def test_a_loud_clip_does_not_wrap_round(tone, peak):
    loud, quiet = frame_descriptors([tone(0.3, peak=peak), tone(0.3)], "IS09")
    crossings = 13
    assert loud[:, crossings] == pytest.approx(quiet[:, crossings])


def test_a_long_recording_is_the_mean_of_bounded_windows(tone):
    first, last = tone(15, 150), tone(15, 900)
    vectors = speech.speech_vectors([first, last, join_audio([first, last])], TINY, "cpu")
    assert not np.allclose(vectors[0], vectors[1], atol=1e-3)
    assert vectors[2] == pytest.approx(vectors[:2].mean(axis=0), abs=1e-5)


def test_a_clip_shorter_than_the_encoders_convolutions(tone):
    assert speech.speech_vectors([tone(0.005)], TINY, "cpu").shape == (1, 16)
