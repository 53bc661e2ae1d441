"""A depthwise convolution whose gradients are quick on a CPU.

oneDNN has a fast forward kernel for every depthwise convolution, but fast gradients only for a
plain 3×3 one: a dilated one's take up to 30 times its forward pass. Each gradient is itself a
depthwise convolution, so here the forward kernel computes it.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d


class Depthwise(nn.Conv2d):
    """Filters each channel on its own. `size` is odd; only the stride changes the resolution."""

    def __init__(self, channels: int, size: int, stride: int, dilation: int) -> None:
        padding = dilation * (size // 2)
        super().__init__(channels, channels, size, stride, padding, dilation, channels, bias=False)
        self.has_slow_gradients = size > 3 or dilation > 1

    def forward(self, x: Tensor) -> Tensor:
        if self.has_slow_gradients and x.is_cpu and not torch.is_autocast_enabled("cpu"):
            return _Convolution.apply(x, self.weight, self.stride, self.padding, self.dilation)
        return super().forward(x)


class _Convolution(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, *geometry: Any) -> Tensor:
        ctx.save_for_backward(x, weight)
        ctx.geometry = stride, padding, dilation = geometry
        return conv2d(x, weight, None, stride, padding, dilation, groups=len(weight))

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        x, weight = ctx.saved_tensors
        for_x, for_weight = ctx.needs_input_grad[:2]
        return (
            _input_gradient(gradient, x, weight, *ctx.geometry) if for_x else None,
            _weight_gradient(gradient, x, weight, *ctx.geometry) if for_weight else None,
            *(None for _ in ctx.geometry),
        )


def _input_gradient(
    gradient: Tensor, x: Tensor, weight: Tensor, stride: Any, padding: Any, dilation: Any
) -> Tensor:
    """The gradient, with zeros at the pixels that the stride skipped, under the mirrored filter."""
    if gradient.shape != x.shape:
        strided, gradient = gradient, torch.zeros_like(x)
        gradient[:, :, :: stride[0], :: stride[1]] = strided
    return conv2d(gradient, weight.flip(2, 3), None, 1, padding, dilation, groups=len(weight))


def _weight_gradient(
    gradient: Tensor, x: Tensor, weight: Tensor, stride: Any, padding: Any, dilation: Any
) -> Tensor:
    """Each map of the input, filtered by its own gradient. Stride and dilation swap roles."""
    maps = x.flatten(0, 1)[None].contiguous(memory_format=torch.channels_last)
    filters = gradient.flatten(0, 1)[:, None]
    by_map = conv2d(maps, filters, None, dilation, padding, stride, groups=len(filters))
    size = weight.shape[-1]
    return by_map[0, :, :size, :size].reshape(len(x), *weight.shape).sum(dim=0)
