"""Replacements for the parts that Ilias 2024, section 8.6, removes."""

import torch
from torch import Tensor, nn

from ...blocks.masking import attend, masked_mean


class UngatedSelfAttention(nn.Module):
    """Equations 8.15, 8.17 and 8.18, without the masks M."""

    def forward(self, s: Tensor, mask: Tensor | None = None) -> Tensor:
        return attend(s, s, s, mask)


class RepeatedMean(nn.Module):
    """Replaces the kernel: the mean of the image's patches, at each of the text's positions."""

    def forward(self, y: Tensor, text_mask: Tensor) -> Tensor:
        return y.mean(dim=1, keepdim=True).expand(-1, text_mask.shape[1], -1)


class MeansSideBySide(nn.Module):
    """Replaces the fusion: the means of C and of S, concatenated."""

    def forward(self, c: Tensor, s: Tensor, c_mask: Tensor | None, s_mask: Tensor | None) -> Tensor:
        return torch.cat([masked_mean(c, c_mask), masked_mean(s, s_mask)], dim=-1)
