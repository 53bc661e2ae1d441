"""The CNN-LSTM of Meghanani et al. 2021, as far as Ilias 2024, section 3.3.1, describes it."""

from itertools import pairwise
from math import ceil

from torch import Tensor, nn

from . import CnnLstmParams

CHANNELS = 3  # the MFCCs, their delta and their delta-delta


class CnnLstm(nn.Module):
    """frames: (batch, time, 3 × coefficients). Each convolution's pooling halves both axes."""

    def __init__(self, params: CnnLstmParams, outputs: int) -> None:
        super().__init__()
        self.convolutions = nn.Sequential(
            *(_block(*pair) for pair in pairwise((CHANNELS, *params.channels)))
        )
        bands = ceil(params.coefficients / 2 ** len(params.channels))
        self.lstm = nn.LSTM(
            params.channels[-1] * bands, params.lstm_width, params.lstm_layers, batch_first=True
        )
        self.dropout = nn.Dropout(params.dropout)
        self.output = nn.Linear(params.lstm_width, outputs)

    def forward(self, frames: Tensor) -> Tensor:
        image = frames.mT.unflatten(1, (CHANNELS, -1))  # (batch, 3, coefficients, time)
        steps = self.convolutions(image).flatten(1, 2).mT
        states, _ = self.lstm(steps)
        return self.output(self.dropout(states[:, -1]))


def _block(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, padding=1, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(),
        nn.MaxPool2d(2, ceil_mode=True),
    )
