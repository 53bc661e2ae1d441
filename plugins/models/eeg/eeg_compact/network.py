"""Lawhern et al. 2018 and Schirrmeister et al. 2017. Both read windows, (batch, channels, time)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from . import EegNetParams, ShallowParams

SPATIAL_NORM, OUTPUT_NORM = 1, 0.25  # the greatest norm of each unit's weights in EEGNet
LEAST_POWER = 1e-6


class Shape(NamedTuple):
    channels: int
    points: int
    rate: float
    outputs: int

    def lasting(self, seconds: float) -> int:
        """That many points, but at least one, and no more than a window has."""
        return min(max(1, round(seconds * self.rate)), self.points)


class EegNet(nn.Module):
    """The paper's sizes are for 128 Hz: filters of 64 and 16 points, and pools of 4 and 8."""

    def __init__(self, params: EegNetParams, shape: Shape) -> None:
        super().__init__()
        f1, f2 = params.temporal_filters, params.temporal_filters * params.depth
        first_pool = shape.lasting(1 / 32)
        second_pool = min(8, shape.points // first_pool)
        self.temporal = nn.Sequential(_same_length(1, f1, shape.lasting(1 / 2)), nn.BatchNorm2d(f1))
        self.spatial = nn.Conv2d(f1, f2, (shape.channels, 1), groups=f1, bias=False)
        self.separable = nn.Sequential(
            _activation(f2, first_pool, params.dropout),
            _same_length(f2, f2, 16, groups=f2),
            nn.Conv2d(f2, f2, 1, bias=False),
            _activation(f2, second_pool, params.dropout),
            nn.Flatten(),
        )
        self.output = nn.Linear(f2 * (shape.points // first_pool // second_pool), shape.outputs)
        _initialise(self)

    def forward(self, window: Tensor) -> Tensor:
        image = window[:, None].to(memory_format=torch.channels_last)  # faster on a CPU
        bands = self.temporal(image)  # (batch, F1, channels, time)
        weight = _at_most(self.spatial.weight, SPATIAL_NORM)
        sources = functional.conv2d(bands, weight, groups=self.spatial.groups)
        weight = _at_most(self.output.weight, OUTPUT_NORM)
        return functional.linear(self.separable(sources), weight, self.output.bias)


class ShallowConvNet(nn.Module):
    """The paper's sizes are for 250 Hz: filters of 25 points, and pools of 75, 15 apart."""

    def __init__(self, params: ShallowParams, shape: Shape) -> None:
        super().__init__()
        filters, width = params.filters, shape.lasting(0.1)
        steps = shape.points - width + 1
        pool, stride = min(shape.lasting(0.3), steps), shape.lasting(0.06)
        self.temporal = nn.Conv2d(1, filters, (1, width), bias=False)
        self.spatial = nn.Conv2d(filters, filters, (shape.channels, 1), bias=False)
        self.norm = nn.BatchNorm1d(filters)
        self.pool = nn.AvgPool1d(pool, stride)
        self.dropout = nn.Dropout(params.dropout)
        self.output = nn.Linear(filters * ((steps - pool) // stride + 1), shape.outputs)
        _initialise(self)

    def forward(self, window: Tensor) -> Tensor:
        # Nothing lies between the two convolutions, so they are applied as one, which is faster.
        spatial, temporal = self.spatial.weight[..., 0], self.temporal.weight[:, 0, 0]
        sources = functional.conv1d(window, torch.einsum("ofc,ft->oct", spatial, temporal))
        power = self.pool(self.norm(sources).square())
        return self.output(self.dropout(power.clamp(min=LEAST_POWER).log()).flatten(1))


def _same_length(maps: int, filters: int, width: int, groups: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.ZeroPad2d(((width - 1) // 2, width // 2, 0, 0)),
        nn.Conv2d(maps, filters, (1, width), groups=groups, bias=False),
    )


def _activation(maps: int, pool: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(
        nn.BatchNorm2d(maps), nn.ELU(), nn.AvgPool2d((1, pool)), nn.Dropout(dropout)
    )


def _at_most(weight: Tensor, norm: float) -> Tensor:
    return weight.renorm(p=2, dim=0, maxnorm=norm)


def _initialise(network: nn.Module) -> None:
    """Glorot's weights and no bias, as in braindecode."""
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d | nn.Linear):
            nn.init.xavier_uniform_(layer.weight)
            if layer.bias is not None:
                nn.init.zeros_(layer.bias)
