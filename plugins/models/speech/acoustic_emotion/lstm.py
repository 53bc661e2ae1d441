"""Verkholyak 2021, section 7.3.1: the frame-level LSTM, learning from an utterance's label."""

from collections.abc import Sequence

import numpy as np

from harness import Columns, Inputs, cached_features

from ...features.emotion_frames import egemaps_and_mfccs
from ...segments import SegmentModel
from ..dialogue_lstm.network import FrameLstm
from . import LldParams


class LldLstm(SegmentModel[LldParams]):
    spectrogram_column = "frames"

    @property
    def segment_length(self) -> int:
        return self.params.window_frames

    def frames(self, inputs: Inputs) -> Sequence[np.ndarray]:
        return cached_features(egemaps_and_mfccs, inputs.audio)

    def build(self, columns: Columns) -> FrameLstm:
        return FrameLstm(self.scaler.n_features_in_, self.context.target.width)
