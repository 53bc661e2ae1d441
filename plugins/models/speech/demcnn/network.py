"""DemCNN, as far as Ilias 2024, table 7.3, describes it."""

from itertools import pairwise

from torch import Tensor, nn

from . import DemCnnParams


class DemCnn(nn.Module):
    """frames: (batch, samples, 1). The first filters are wide, to learn a filter bank."""

    def __init__(self, params: DemCnnParams, outputs: int) -> None:
        super().__init__()
        self.convolutions = nn.Sequential(
            _block(1, params.channels[0], width=80, stride=4),
            *(_block(*pair, width=3, stride=1) for pair in pairwise(params.channels)),
        )
        self.dropout = nn.Dropout(params.dropout)
        self.output = nn.Linear(params.channels[-1], outputs)

    def forward(self, frames: Tensor) -> Tensor:
        maps = self.convolutions(frames.mT)
        return self.output(self.dropout(maps.mean(dim=-1)))


def _block(inputs: int, outputs: int, *, width: int, stride: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv1d(inputs, outputs, width, stride, padding=width // 2, bias=False),
        nn.BatchNorm1d(outputs),
        nn.ReLU(),
        nn.MaxPool1d(4),
    )
