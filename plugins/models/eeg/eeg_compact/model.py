from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np

from harness import Columns, Examples, Inputs, Signal

from ...features.raw_eeg import live_windows, preprocessed
from ...windowed import Windows
from ..window_network import WindowNetworkModel
from . import CompactParams, EegNetParams, ShallowParams
from .network import EegNet, ShallowConvNet, Shape

C = TypeVar("C", bound=CompactParams)


class CompactModel(WindowNetworkModel[C]):
    def windows(self, inputs: Inputs) -> Windows:
        return self.layout.cached(raw_windows, inputs.eeg, seconds=self.params.window_seconds)

    def prepare(self, train: Examples) -> None:
        variances = [window.var(axis=1, dtype=float).mean() for window in train["window"]]
        self.deviation = float(np.sqrt(np.mean(variances)))

    def encode(self, inputs: Inputs) -> Columns:
        return {"window": [window / self.deviation for window in inputs["window"]]}

    def shape(self, columns: Any) -> Shape:
        channels, points = columns["window"][0].shape
        return Shape(channels, points, self.layout.rate, self.context.target.width)


class EegNetModel(CompactModel[EegNetParams]):
    def build(self, columns: Columns) -> EegNet:
        return EegNet(self.params, self.shape(columns))


class ShallowModel(CompactModel[ShallowParams]):
    def build(self, columns: Columns) -> ShallowConvNet:
        return ShallowConvNet(self.params, self.shape(columns))


def raw_windows(signal: Signal, steps: Mapping[str, Any], seconds: float) -> np.ndarray:
    return live_windows(preprocessed(signal, **steps), seconds).astype(np.float32)
