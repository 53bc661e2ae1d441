"""BS2 of Ilias 2024, section 4.3.2.2."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor, nn

from harness import Columns, Inputs

from ...ensembles.voting import majority_vote
from ...features.acoustic import frame_descriptors
from ...segments import SegmentModel
from . import Bs2Params


class RunLstm(nn.Module):
    """frames: (batch, time, descriptors)."""

    def __init__(self, descriptors: int, width: int, outputs: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(descriptors, width, batch_first=True)
        self.output = nn.Linear(width, outputs)

    def forward(self, frames: Tensor) -> Tensor:
        states, _ = self.lstm(frames)
        return self.output(states[:, -1])


class Bs2(SegmentModel[Bs2Params]):
    @property
    def segment_length(self) -> int:
        return self.params.segment_frames

    def frames(self, inputs: Inputs) -> Sequence[np.ndarray]:
        return frame_descriptors(inputs.audio, "IS09", deltas=True)

    def build(self, columns: Columns) -> RunLstm:
        descriptors = self.scaler.n_features_in_
        return RunLstm(descriptors, self.params.lstm_width, self.context.target.width)

    def combine(self, predictions: np.ndarray) -> np.ndarray:
        return majority_vote(predictions)
