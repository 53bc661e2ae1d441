"""A corpus's frames in streams, normalised and cut into windows: Verkholyak 2021, section 5.2.2."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.preprocessing import StandardScaler

from harness import Audio, Inputs

from ...dialogues import in_spoken_order
from ...estimators import frame_scaler
from ...features.acoustic import frame_descriptors
from .adaptation import Projection
from .params import FrameRecipe

FRAMES_PER_SECOND = 100


def descriptors(recordings: Iterable[Audio]) -> Sequence[np.ndarray]:
    return frame_descriptors(recordings, "ComParE_2016", deltas=True)


def has_dialogues(inputs: Inputs) -> bool:
    return all(name in inputs for name in ("dialogue", "turn_order", "speaker"))


@dataclass(frozen=True)
class Speech:
    """Recordings as (frames, descriptors). A stream lists one speaker's consecutive recordings."""

    recordings: Sequence[np.ndarray]
    streams: Sequence[Sequence[int]]
    speakers: Sequence[str] = ()  # of each recording, if a speaker's streams share their z-scores

    @classmethod
    def one_stream_each(
        cls, recordings: Sequence[np.ndarray], speakers: Sequence[str] = ()
    ) -> "Speech":
        return cls(recordings, [[row] for row in range(len(recordings))], speakers)

    @classmethod
    def of(cls, inputs: Inputs, recipe: FrameRecipe) -> "Speech":
        """A stream is one speaker's turns in one dialogue or, without dialogues, one sample."""
        recordings = descriptors(inputs.audio)
        speakers = inputs.speaker if recipe.by_speaker else ()
        if has_dialogues(inputs):
            return cls(recordings, in_spoken_order(inputs, "dialogue", "speaker"), speakers)
        return cls.one_stream_each(recordings, speakers)

    def scaler(self) -> StandardScaler:
        return frame_scaler(self.recordings)

    def normalised(self, scaler: StandardScaler | None) -> Iterator[list[np.ndarray]]:
        """Each stream's recordings after cascaded normalisation: z-scores, then L2 per frame.

        The z-scores are by the speaker's statistics, or else by `scaler`, or else by the stream's.
        """
        by_speaker: dict[str, StandardScaler] = defaultdict(StandardScaler)
        for row, speaker in enumerate(self.speakers):
            by_speaker[speaker].partial_fit(self.recordings[row])
        for stream in self.streams:
            turns = [self.recordings[row] for row in stream]
            shared = by_speaker[self.speakers[stream[0]]] if self.speakers else scaler
            own = shared or frame_scaler(turns)
            yield [_l2_normalised((frames - own.mean_) / own.scale_) for frames in turns]


def _l2_normalised(frames: np.ndarray) -> np.ndarray:
    """Length √descriptors, not 1: the values then have the size that they have after PCA-CCA."""
    size = np.sqrt(np.mean(frames**2, axis=1, keepdims=True))
    return frames / np.maximum(size, 1e-6)


class Window(NamedTuple):
    """The LSTM's input. It extends into earlier recordings of its stream, if there are any."""

    steps: np.ndarray  # a view of the stream, so that a frame is in memory only once
    recording: int  # in which it ends
    seconds: float  # from that recording's start to the window's end


def windows(
    speech: Speech, scaler: StandardScaler | None, project: Projection | None, recipe: FrameRecipe
) -> Iterator[Window]:
    for rows, turns in zip(speech.streams, speech.normalised(scaler), strict=True):
        averaged = [_averaged(frames, recipe.frames_per_step) for frames in turns]
        stream = np.concatenate(averaged)
        stream = (project(stream) if project else stream).astype(np.float32)
        start = 0
        for row, frames, steps in zip(rows, turns, averaged, strict=True):
            for end in _window_ends(len(steps), recipe.hop_steps):
                context = stream[: start + end][-recipe.context_steps :]
                last_frame = min(end * recipe.frames_per_step, len(frames))
                yield Window(context, row, last_frame / FRAMES_PER_SECOND)
            start += len(steps)


def _window_ends(steps: int, hop: int) -> range:
    """Counted back from a recording's end, so that even the shortest has one window."""
    return range(steps, min(hop, steps) - 1, -hop)[::-1]


def _averaged(frames: np.ndarray, count: int) -> np.ndarray:
    starts = np.arange(0, len(frames), count)
    return np.add.reduceat(frames, starts) / np.diff(starts, append=len(frames))[:, None]
