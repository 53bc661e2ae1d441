"""openSMILE's standard feature sets, computed once for each recording."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import numpy as np
import soundfile
from opensmile import FeatureLevel, FeatureSet, Smile

from harness import Audio, cached_features

SetName = Literal["eGeMAPSv02", "ComParE_2016", "IS09", "IS10", "IS13"]

RATE = 16_000
MIN_SECONDS = 0.25  # openSMILE answers a clip of a few frames with NaNs
FULL_SCALE = 32767 / 32768
LONG_SECONDS = 300
# The buffer is long because jitter is measured on the samples well after they were read.
FILE_SOURCE = """
[componentInstances:cComponentManager]
instance[wave].type = cWaveSource
[wave:cWaveSource]
writer.dmLevel = wave
filename = \\cm[wav{?}:the recording]
buffersize_sec = 60
"""
# The buffers of descriptors start at their full size, as growing doubles them.
BUFFERS = """
writer.levelconf.growDyn = 1
writer.levelconf.isRb = 0
writer.levelconf.nT = {frames}
"""


def functionals(recordings: Iterable[Audio], feature_set: SetName) -> np.ndarray:
    """(recordings, features): 88 in eGeMAPS, 384 in IS09, 1582 in IS10, 6373 in the others."""
    return np.stack(cached_features(smile_functionals, recordings, feature_set=feature_set))


def frame_descriptors(
    recordings: Iterable[Audio], feature_set: SetName, *, deltas: bool = False
) -> Sequence[np.ndarray]:
    """Each recording's (frames, descriptors), a frame every 10 ms, read from disk when used.

    eGeMAPS has 25 descriptors, IS09 16 (on windows of 25 ms), IS10 38, the others 65.
    `deltas` doubles them, in any set but eGeMAPS.
    """
    return cached_features(smile_frames, recordings, feature_set=feature_set, deltas=deltas)


def smile_functionals(audio: Audio, feature_set: SetName) -> np.ndarray:
    return _extract(audio, feature_set, FeatureLevel.Functionals)[0]


def smile_frames(audio: Audio, feature_set: SetName, deltas: bool) -> np.ndarray:
    frames = _extract(audio, feature_set, FeatureLevel.LowLevelDescriptors)
    if not deltas:
        return frames
    slopes = _extract(audio, feature_set, FeatureLevel.LowLevelDescriptors_Deltas)
    return np.hstack([frames, slopes[: len(frames)]])  # the deltas run on past the last frame


def _extract(audio: Audio, feature_set: SetName, level: FeatureLevel) -> np.ndarray:
    smile = _smile(feature_set, level)
    if audio.duration > LONG_SECONDS:
        return _streamed(smile, audio)
    return smile(_samples(audio), RATE)[0].T


def _samples(audio: Audio) -> np.ndarray:
    samples = audio.load(RATE, min_seconds=MIN_SECONDS)
    # opensmile casts to 16 bits unchecked, so a peak of 1 or more would wrap round into a click.
    samples /= max(1, np.abs(samples).max() / FULL_SCALE)
    return samples


def _streamed(smile: Smile, audio: Audio) -> np.ndarray:
    """The same values, read from a file. Given an array, openSMILE takes 2 GB an hour."""
    rows: list[np.ndarray] = []
    with TemporaryDirectory() as folder:
        files = {option: Path(folder, option) for option in ("source", "bufferModeConf", "wav")}
        files["source"].write_text(FILE_SOURCE, "utf-8")
        frames = round(100 * audio.duration) + 1000
        files["bufferModeConf"].write_text(BUFFERS.format(frames=frames), "utf-8")
        soundfile.write(files["wav"], (_samples(audio) * 32768).astype("i2"), RATE, format="WAV")
        engine = smile._smile(smile._options() | {name: str(at) for name, at in files.items()})
        engine.external_sink_set_callback("extsink", lambda row: rows.append(row.copy()))
        engine.run()
        engine.free()
    return np.vstack(rows)


class _Extractor(Smile):
    def to_dict(self, **_: Any) -> dict[str, Any]:
        """`Smile` describes itself when it is made, by scanning every installed package."""
        return {}


@cache
def _smile(feature_set: SetName, level: FeatureLevel) -> Smile:
    return _Extractor(FeatureSet[feature_set], level)
