from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from harness import Columns, Examples, Inputs, NetworkModel, Padded

from ...backbones.speech_encoder import SpeechEncoder, window_frames
from ...windowed import Windows, labelled_windows, pooled
from . import FineTuneParams
from .network import PooledSpeech


@dataclass(frozen=True)
class Window:
    recording: Sequence[np.ndarray]  # each of its windows' frames, in the cache
    number: int


@dataclass(frozen=True)
class _Frames(Sequence[np.ndarray]):
    """Read from the cache batch by batch, as a corpus may last many hours."""

    windows: Sequence[Window]

    def __len__(self) -> int:
        return len(self.windows)

    def __getitem__(self, index: int) -> np.ndarray:  # type: ignore[override]
        window = self.windows[index]
        return window.recording[window.number]


class FineTuneModel(NetworkModel[FineTuneParams]):
    def fit(self, train: Examples, validation: Examples) -> None:
        super().fit(*(labelled_windows(part, self._windows(part)) for part in (train, validation)))

    def predict(self, inputs: Inputs) -> np.ndarray:
        return pooled(super().predict, inputs, self._windows(inputs))

    def encode(self, inputs: Inputs) -> Columns:
        return {"frames": Padded(_Frames(inputs["window"]))}

    def build(self, columns: Columns) -> PooledSpeech:
        encoder = SpeechEncoder(self.params.encoder, self.params.layers)
        return PooledSpeech(encoder, self.context.target.width)

    def _windows(self, inputs: Inputs) -> Windows:
        settings = self.params.encoder, self.params.window_seconds, self.context.device
        recordings = (window_frames(audio, *settings) for audio in inputs.audio)
        return [np.array([Window(each, n) for n in range(len(each))]) for each in recordings]
