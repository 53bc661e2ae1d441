"""Ilias 2024, section 10.4: small filters see when things happen, large ones at what frequency."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...blocks.fusion import GatedMultimodalUnit
from ...blocks.windows import mean_over_windows
from . import MultimodalParams


class Sizes(NamedTuple):
    filter_seconds: float
    stride_seconds: float
    first_pool: int
    later_filter: int
    last_pool: int


BRANCHES = {"small": Sizes(1 / 2, 1 / 16, 8, 8, 4), "large": Sizes(4, 1 / 2, 4, 6, 2)}


class Branches(nn.Module):
    """Maps windows (batch, windows, channels, time) to f^t (batch, `width`)."""

    def __init__(
        self, names: Sequence[str], channels: int, length: int, rate: float, dropout: float
    ) -> None:
        super().__init__()
        self.branches = nn.ModuleList(
            _branch(BRANCHES[name], channels, rate, dropout) for name in names
        )
        self.dropout = nn.Dropout(dropout)
        with torch.no_grad():
            silence = torch.zeros(1, channels, length)
            self.width = sum(branch(silence).shape[1] for branch in self.branches.eval())
        self.train()

    def forward(self, windows: Tensor, mask: Tensor) -> Tensor:
        outputs = [mean_over_windows(branch, windows, mask) for branch in self.branches]
        return self.dropout(torch.cat(outputs, dim=1))


class BranchesNetwork(nn.Module):
    """The ablation of section 10.7 that has neither the image nor the gate."""

    def __init__(self, branches: Branches, outputs: int) -> None:
        super().__init__()
        self.branches = branches
        self.output = nn.Linear(branches.width, outputs)

    def forward(self, windows: Tensor, windows_mask: Tensor) -> Tensor:
        return self.output(self.branches(windows, windows_mask))


class ProjectedConcatenation(nn.Module):
    """[h^v; h^t], which takes the gate's place in section 10.7."""

    def __init__(self, v_width: int, t_width: int, width: int) -> None:
        super().__init__()
        self.w_v = nn.Linear(v_width, width)
        self.w_t = nn.Linear(t_width, width)

    def forward(self, f_v: Tensor, f_t: Tensor) -> Tensor:
        return torch.tanh(torch.cat([self.w_v(f_v), self.w_t(f_t)], dim=1))  # 10.2 and 10.1


# Each fusion, and how many times d_proj wide its output is.
FUSIONS = {"gmu": (GatedMultimodalUnit, 1), "concat": (ProjectedConcatenation, 2)}


class MultimodalNetwork(nn.Module):
    """Figure 10.1. `image_encoder` maps the image column to (batch, `image_width`)."""

    def __init__(
        self,
        branches: Branches,
        image_encoder: nn.Module,
        image_width: int,
        params: MultimodalParams,
        outputs: int,
    ) -> None:
        super().__init__()
        fusion, parts = FUSIONS[params.fusion]
        self.branches = branches
        self.image_encoder = image_encoder
        self.fuse = fusion(image_width, branches.width, params.width)
        self.dropout = nn.Dropout(params.dropout)
        self.output = nn.Linear(parts * params.width, outputs)

    def forward(self, windows: Tensor, windows_mask: Tensor, image: Tensor) -> Tensor:
        f_t = self.branches(windows, windows_mask)
        f_v = self.dropout(self.image_encoder(image))
        h = self.fuse(f_v, f_t)  # 10.1-10.4, where z weighs the image, unlike in chapter 6
        return self.output(self.dropout(h))


def _branch(sizes: Sizes, channels: int, rate: float, dropout: float) -> nn.Sequential:
    width, stride = (max(1, int(rate * s)) for s in (sizes.filter_seconds, sizes.stride_seconds))
    # ceil_mode keeps the end of the signal, and lets a short one through.
    return nn.Sequential(
        nn.Sequential(_ChannelsLastConv1d(channels, 64, width, stride), nn.BatchNorm2d(64)),
        nn.Sequential(
            nn.MaxPool2d((1, sizes.first_pool), ceil_mode=True),
            nn.ReLU(),  # it commutes with the maximum, and has fewer values to read after it
            _Sequence(),
        ),
        nn.Dropout(dropout),
        _convolution(64, 128, sizes.later_filter),
        _convolution(128, 128, sizes.later_filter),
        nn.MaxPool1d(sizes.last_pool, ceil_mode=True),
        nn.Flatten(),
    )


def _convolution(channels: int, filters: int, width: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv1d(channels, filters, width, padding=width // 2, bias=False),
        nn.BatchNorm1d(filters),
        nn.ReLU(),
    )


class _ChannelsLastConv1d(nn.Conv1d):
    """On a CPU, pooling and batch norm are several times faster in the channels-last layout.

    Only images have that layout, so the output is an image of one row: (batch, filters, 1, time).
    """

    def __init__(self, channels: int, filters: int, width: int, stride: int) -> None:
        super().__init__(channels, filters, width, stride, bias=False)

    def forward(self, signal: Tensor) -> Tensor:
        row = signal[:, :, None].to(memory_format=torch.channels_last)
        stride, padding = (1, *self.stride), (0, self.kernel_size[0] // 2)
        return functional.conv2d(row, self.weight[:, :, None], stride=stride, padding=padding)


class _Sequence(nn.Module):
    """From an image of one row back to (batch, filters, time), in the usual layout."""

    def forward(self, row: Tensor) -> Tensor:
        return row[:, :, 0].contiguous()
