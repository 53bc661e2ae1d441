"""The convolutional baselines [109] and [117] of Ilias 2024, section 10.5.1."""

from torch import Tensor, nn

from ...blocks.windows import mean_over_windows
from . import ConvNetParams

FEWEST_STEPS = 2  # that a convolution must leave for its pooling


class ConvNet(nn.Module):
    """windows: (batch, windows, `channels`, `length`)."""

    def __init__(self, params: ConvNetParams, channels: int, length: int, outputs: int) -> None:
        super().__init__()
        self.layers = nn.Sequential()
        for filters, points in params.blocks:
            # No padding, unless the window has become too short for the filter.
            padding = max(0, points + FEWEST_STEPS - length) // 2
            self.layers += nn.Sequential(
                nn.Conv1d(channels, filters, points, padding=padding, bias=not params.batch_norm),
                nn.BatchNorm1d(filters) if params.batch_norm else nn.Identity(),
                nn.LeakyReLU(),
                nn.Dropout(params.dropout),
                nn.MaxPool1d(2),
            )
            channels, length = filters, (length + 2 * padding - points + 1) // 2

        self.layers.append(nn.Flatten())
        width = channels * length
        for units in params.dense:
            self.layers += nn.Sequential(nn.Linear(width, units), nn.LeakyReLU())
            width = units
        self.layers.append(nn.Linear(width, outputs))

    def forward(self, windows: Tensor, windows_mask: Tensor) -> Tensor:
        return mean_over_windows(self.layers, windows, windows_mask)
