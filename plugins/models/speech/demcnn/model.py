from collections.abc import Sequence

import numpy as np

from harness import Audio, Columns, Inputs, cached_features

from ...segments import SegmentModel
from . import DemCnnParams
from .network import DemCnn


def waveform(audio: Audio, rate: int) -> np.ndarray:
    """(samples, 1)"""
    return audio.load(rate, min_seconds=1 / rate)[:, None]


class DemCnnModel(SegmentModel[DemCnnParams]):
    @property
    def segment_length(self) -> int:
        return self.params.segment_samples

    def frames(self, inputs: Inputs) -> Sequence[np.ndarray]:
        return cached_features(waveform, inputs.audio, rate=self.params.rate)

    def build(self, columns: Columns) -> DemCnn:
        return DemCnn(self.params, self.context.target.width)
