from collections.abc import Sequence

import numpy as np
from sklearn.preprocessing import StandardScaler

from harness import Columns, Examples, Inputs, NetworkModel, Padded, Signal, cached_features

from ...features.eeg_spectra import entropy, shares, short_time_power
from ...features.raw_eeg import Layout
from . import BiLstmParams
from .network import BiLstm


class BiLstmModel(NetworkModel[BiLstmParams]):
    def prepare(self, train: Examples) -> None:
        self.layout = Layout(train.eeg)
        self.scaler = StandardScaler().fit(np.concatenate(list(self._frames(train))))

    def encode(self, inputs: Inputs) -> Columns:
        return {"frames": Padded([self.scaler.transform(each) for each in self._frames(inputs)])}

    def build(self, columns: Columns) -> BiLstm:
        return BiLstm(self.scaler.n_features_in_, self.params.width, self.context.target.width)

    def _frames(self, inputs: Inputs) -> Sequence[np.ndarray]:
        signals = self.layout(inputs.eeg)
        return cached_features(frequency_and_entropy, signals, seconds=self.params.frame_seconds)


def frequency_and_entropy(signal: Signal, seconds: float) -> np.ndarray:
    """(frames, 2 × channels): every channel's mean frequency in Hz, then its spectral entropy."""
    frequencies, power = short_time_power(signal, seconds)
    return np.concatenate([shares(power) @ frequencies, entropy(power)]).T
