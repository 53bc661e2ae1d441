"""Networks that learn from short segments of a recording, each with the recording's target."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from sklearn.preprocessing import StandardScaler

from harness import Columns, Examples, Inputs, NetworkModel, Recipe

from .estimators import frame_scaler
from .parts import labelled_parts, predict_parts

R = TypeVar("R", bound=Recipe)


def segment_starts(frames: int, length: int) -> list[int]:
    """Segments follow one another, but the last ends with the recording, so nothing is dropped."""
    last = max(frames - length, 0)
    return [*range(0, last, length), last]


@dataclass(frozen=True)
class Segment:
    """A position in a recording. Frames are loaded batch by batch, as a corpus may last hours."""

    recordings: Sequence[np.ndarray]
    recording: int
    start: int


@dataclass(frozen=True)
class _Frames(Sequence[np.ndarray]):
    """Each segment's standardised frames, (length, features)."""

    segments: Sequence[Segment]
    length: int
    scaler: StandardScaler

    def __len__(self) -> int:
        return len(self.segments)

    def __getitem__(self, index: int) -> np.ndarray:  # type: ignore[override]
        segment = self.segments[index]
        frames = segment.recordings[segment.recording]
        # A short recording is repeated, which leaves no padding to mask.
        rows = np.arange(segment.start, segment.start + self.length) % len(frames)
        return (frames[rows] - self.scaler.mean_) / self.scaler.scale_


class SegmentModel(NetworkModel[R]):
    """The network's `forward` takes `frames`, (batch, `segment_length`, features)."""

    @property
    @abstractmethod
    def segment_length(self) -> int:
        """In frames."""

    @abstractmethod
    def frames(self, inputs: Inputs) -> Sequence[np.ndarray]:
        """Each recording as (time, features), from `cached_features`."""

    def combine(self, predictions: np.ndarray) -> np.ndarray:
        """A recording's prediction from those of its segments."""
        return predictions.mean(axis=0)

    def fit(self, train: Examples, validation: Examples) -> None:
        self.scaler = frame_scaler(self.frames(train))
        super().fit(
            *(labelled_parts(each, "segment", self._segments(each)) for each in (train, validation))
        )

    def encode(self, inputs: Inputs) -> Columns:
        return {"frames": _Frames(inputs["segment"], self.segment_length, self.scaler)}

    def predict(self, inputs: Inputs) -> np.ndarray:
        by_recording = predict_parts(super().predict, inputs, "segment", self._segments(inputs))
        return np.array([self.combine(each) for each in by_recording])

    def _segments(self, inputs: Inputs) -> list[list[Segment]]:
        recordings, length = self.frames(inputs), self.segment_length
        return [
            [Segment(recordings, row, start) for start in segment_starts(len(frames), length)]
            for row, frames in enumerate(recordings)
        ]
