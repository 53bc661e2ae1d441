"""The operations that an edge of a DARTS cell chooses among (Liu et al. 2019).

The list in Ilias 2024, section 9.3, is cut short: these are the standard eight.
"""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional

from .darts_depthwise import Depthwise


class Norm(nn.BatchNorm2d):
    """Batch norm without a learned scale, which would compete with the architecture weights."""

    def __init__(self, channels: int) -> None:
        super().__init__(channels, affine=False)
        self.steps = 0

    def forward(self, x: Tensor) -> Tensor:
        if self.training:
            # A cumulative average at first. On a small corpus the initial variance of 1 would
            # persist for epochs, and over so many layers it shrinks the signal to nothing.
            self.steps += 1
            self.momentum = max(0.1, 1 / self.steps)
        if x.numel() == self.num_features:
            # One small image, reduced to one pixel, has no variance of its own.
            return functional.batch_norm(x, self.running_mean, self.running_var, eps=self.eps)
        return super().forward(x)


class FactorisedReduce(nn.Module):
    """Halves the resolution with two strided 1×1 convolutions, one pixel apart on the diagonal."""

    def __init__(self, in_channels: int, channels: int) -> None:
        super().__init__()
        self.even = nn.Conv2d(in_channels, channels // 2, 1, bias=False)
        self.odd = nn.Conv2d(in_channels, channels - channels // 2, 1, bias=False)
        self.norm = Norm(channels)

    def forward(self, x: Tensor) -> Tensor:
        x = functional.pad(torch.relu(x), (0, x.shape[3] % 2, 0, x.shape[2] % 2))
        halves = [self.even(x[:, :, ::2, ::2]), self.odd(x[:, :, 1::2, 1::2])]
        return self.norm(torch.cat(halves, dim=1))


def convolution(in_channels: int, channels: int, size: int, stride: int = 1) -> nn.Sequential:
    """ReLU, convolution, norm: the order that DARTS uses throughout."""
    return nn.Sequential(
        nn.ReLU(),
        nn.Conv2d(in_channels, channels, size, stride, padding=size // 2, bias=False),
        Norm(channels),
    )


def _skip(channels: int, stride: int) -> nn.Module:
    return nn.Identity() if stride == 1 else FactorisedReduce(channels, channels)


def _max_pool(channels: int, stride: int) -> nn.Module:
    return nn.Sequential(nn.MaxPool2d(3, stride, padding=1), Norm(channels))


def _average_pool(channels: int, stride: int) -> nn.Module:
    return nn.Sequential(
        nn.AvgPool2d(3, stride, padding=1, count_include_pad=False), Norm(channels)
    )


def _depthwise(
    channels: int, stride: int, size: int, dilation: int, relu: bool = False
) -> nn.Module:
    return nn.Sequential(
        nn.ReLU() if relu else nn.Identity(),  # saved weights are named by their places here
        Depthwise(channels, size, stride, dilation),
        nn.Conv2d(channels, channels, 1, bias=False),
        Norm(channels),
    )


def _separable(channels: int, stride: int, size: int) -> nn.Module:
    """DARTS applies a separable convolution twice, and a dilated one once."""
    return nn.Sequential(
        _depthwise(channels, stride, size, dilation=1),
        _depthwise(channels, 1, size, dilation=1, relu=True),
    )


# Each is built from (channels, stride).
OPERATIONS: dict[str, Callable[[int, int], nn.Module]] = {
    "skip_connect": _skip,
    "max_pool_3x3": _max_pool,
    "avg_pool_3x3": _average_pool,
    "sep_conv_3x3": partial(_separable, size=3),
    "sep_conv_5x5": partial(_separable, size=5),
    "dil_conv_3x3": partial(_depthwise, size=3, dilation=2),
    "dil_conv_5x5": partial(_depthwise, size=5, dilation=2),
}

# These start with a ReLU. The edge computes it for them, once.
READS_RELU = ("sep_conv_3x3", "sep_conv_5x5", "dil_conv_3x3", "dil_conv_5x5")

# The columns of the architecture weights. "none" outputs zeros, so it takes its share of the
# softmax and is never computed.
CHOICES = ("none", *OPERATIONS)
