from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.preprocessing import StandardScaler

from harness import Columns, Examples, Inputs, Padded, Signal

from ...features.eeg_spectra import entropy, shares, short_time_power
from ...features.raw_eeg import live_windows, preprocessed
from ...windowed import Windows
from ..window_network import WindowNetworkModel
from . import BiLstmParams
from .network import BiLstm


class BiLstmModel(WindowNetworkModel[BiLstmParams]):
    def windows(self, inputs: Inputs) -> Windows:
        seconds, frame_seconds = self.params.window_seconds, self.params.frame_seconds
        return self.layout.cached(frames, inputs.eeg, seconds=seconds, frame_seconds=frame_seconds)

    def prepare(self, train: Examples) -> None:
        self.scaler = StandardScaler().fit(np.concatenate(train["window"]))

    def encode(self, inputs: Inputs) -> Columns:
        return {"frames": Padded([self.scaler.transform(each) for each in inputs["window"]])}

    def build(self, columns: Columns) -> BiLstm:
        return BiLstm(self.scaler.n_features_in_, self.params.width, self.context.target.width)


def frames(
    signal: Signal, steps: Mapping[str, Any], seconds: float | None, frame_seconds: float
) -> np.ndarray:
    """(windows, frames, features)"""
    signal = preprocessed(signal, **steps)
    windows = (Signal(window, signal.rate) for window in live_windows(signal, seconds))
    return np.stack([frequency_and_entropy(window, frame_seconds) for window in windows])


def frequency_and_entropy(signal: Signal, seconds: float) -> np.ndarray:
    """(frames, 2 × channels): every channel's mean frequency in Hz, then its spectral entropy."""
    frequencies, power = short_time_power(signal, seconds)
    return np.concatenate([shares(power) @ frequencies, entropy(power)]).T
