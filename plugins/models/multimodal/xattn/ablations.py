"""Replacements for the cross-attention layer or the fusion in Ilias 2024, section 4.3.4.

Each layer maps f^t and f^v, (batch, width), to two vectors (batch, `out_width`).
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from ...blocks.cross_scaling import CrossAttentionScaling, ScaledResidual, feed_forward


class NoCrossAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.out_width = width

    def forward(self, f_t: Tensor, f_v: Tensor) -> tuple[Tensor, Tensor]:
        return f_t, f_v


class NoFeedForward(nn.Module):
    """Stops at the first layer norms: E_t and E_i."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.out_width = width
        self.scale_text = ScaledResidual(width)
        self.scale_image = ScaledResidual(width)

    def forward(self, f_t: Tensor, f_v: Tensor) -> tuple[Tensor, Tensor]:
        return self.scale_text(f_t, other=f_v), self.scale_image(f_v, other=f_t)


class NoConcatenation(CrossAttentionScaling):
    """Keeps only E'_t and E'_i, the second halves."""

    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.out_width = width

    def forward(self, f_t: Tensor, f_v: Tensor) -> tuple[Tensor, Tensor]:
        e_t, e_i = super().forward(f_t, f_v)
        return e_t[:, self.out_width :], e_i[:, self.out_width :]


class NotShared(CrossAttentionScaling):
    """The image has a feed-forward network of its own."""

    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.image_feed_forward = feed_forward(width)

    def feed_image(self, e_i: Tensor) -> Tensor:
        return self.image_feed_forward(e_i)


class SideBySide(nn.Module):
    """No fusion: the output layer reads [x; y]."""

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        return torch.cat([x, y], dim=-1)


Layer = CrossAttentionScaling | NoCrossAttention | NoFeedForward

CROSS_ATTENTIONS: dict[str, Callable[[int], Layer]] = {
    "whole": CrossAttentionScaling,
    "none": NoCrossAttention,
    "not_shared": NotShared,
    "no_concatenation": NoConcatenation,
    "no_feed_forward": NoFeedForward,
}
