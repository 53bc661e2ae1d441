"""openSMILE's standard feature sets, computed once for each recording."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, Literal

import numpy as np
from opensmile import FeatureLevel, FeatureSet, Smile

from harness import Audio, cached_features

SetName = Literal["eGeMAPSv02", "ComParE_2016", "IS09", "IS10", "IS13"]

RATE = 16_000
MIN_SECONDS = 0.25  # openSMILE answers a clip of a few frames with NaNs
FULL_SCALE = 32767 / 32768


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
    samples = audio.load(RATE, min_seconds=MIN_SECONDS)
    # opensmile casts to 16 bits unchecked, so a peak of 1 or more would wrap round into a click.
    samples /= max(1, np.abs(samples).max() / FULL_SCALE)
    return _smile(feature_set, level)(samples, RATE)[0].T


class _Extractor(Smile):
    def to_dict(self, **_: Any) -> dict[str, Any]:
        """`Smile` describes itself when it is made, by scanning every installed package."""
        return {}


@cache
def _smile(feature_set: SetName, level: FeatureLevel) -> Smile:
    return _Extractor(FeatureSet[feature_set], level)
