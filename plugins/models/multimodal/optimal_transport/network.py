"""The network of Ilias 2024, section 8.3.1 and figure 8.4."""

import torch
from torch import Tensor, nn

from ...backbones.frozen_text import TextBackbone
from ...backbones.image import ImageBackbone
from ...blocks.attentional_reduction import AttentionFusion
from ...blocks.coattention import CoAttention
from ...blocks.context_attention import ContextAttention, ContextFreeAttention
from ...blocks.gated_attention import GatedSelfAttention
from ...blocks.transport import OptimalTransportKernel, earth_movers_transport
from . import TransportParams
from .ablations import MeansSideBySide, RepeatedMean, UngatedSelfAttention


class TransportNetwork(nn.Module):
    """image and tokens: a batch of each backbone's column; tokens_mask: (batch, n).

    X is (batch, n, D) and Y (batch, T, D). From the kernel on, every sequence has the text's mask.
    """

    def __init__(
        self, params: TransportParams, text: TextBackbone, backbone: ImageBackbone, outputs: int
    ) -> None:
        super().__init__()
        self.bert = text.encoder()
        self.deit = backbone.encoder()
        d = self.bert.width
        same_width = self.deit.width == d
        self.project_image = nn.Identity() if same_width else nn.Linear(self.deit.width, d)
        self.kernel = _kernel(params, d)
        self.attend_text = _text_attention(params, d)
        self.attend_image = GatedSelfAttention(d) if params.gate else UngatedSelfAttention()
        self.fuse, self.output = HEADS[params.fusion](2 * d if self.kernel else d, outputs)

    def forward(self, image: Tensor, tokens: Tensor, tokens_mask: Tensor) -> Tensor:
        mask = tokens_mask
        x = self.bert(tokens, mask)
        y = self.project_image(self.deit(image))
        f = self.attend_text(x, mask)  # 8.1-8.14
        if self.kernel is None:  # the ablation without any transport
            return self.output(self.fuse(f, self.attend_image(y), mask, None))
        s = self.kernel(y, mask)
        h = self.attend_image(s, mask)  # 8.15-8.18
        x_prime = earth_movers_transport(s, x, mask, mask)  # 8.19
        s_prime = earth_movers_transport(x, s, mask, mask)  # 8.20
        c = torch.cat([f, x_prime], dim=-1)  # 8.21
        s = torch.cat([h, s_prime], dim=-1)  # 8.22
        return self.output(self.fuse(c, s, mask, mask))


def _kernel(params: TransportParams, width: int) -> nn.Module | None:
    if params.transport == "kernel":
        return OptimalTransportKernel(width, params.max_length, epsilon=params.epsilon)
    return RepeatedMean() if params.transport == "repeated_mean" else None


def _text_attention(params: TransportParams, width: int) -> nn.Module:
    if params.context == "none":
        return ContextFreeAttention(width, layers=params.layers)
    return ContextAttention(width, params.context, layers=params.layers)


def _coattention(width: int, outputs: int) -> tuple[nn.Module, nn.Module]:
    fuse = CoAttention(width, width)  # 8.23-8.28
    return fuse, nn.Sequential(
        nn.Dropout(0.5),
        nn.Linear(fuse.out_width, 128),
        nn.ReLU(),
        nn.Dropout(0.2),
        nn.Linear(128, outputs),
    )


def _attention_fusion(width: int, outputs: int) -> tuple[nn.Module, nn.Module]:
    fuse = AttentionFusion(width, width)  # 8.29-8.32
    return fuse, nn.Linear(fuse.out_width, outputs)


def _no_fusion(width: int, outputs: int) -> tuple[nn.Module, nn.Module]:
    return MeansSideBySide(), nn.Linear(2 * width, outputs)


# Each gives the fusion of C and S, which are `width` wide, and the layers after it.
HEADS = {"coattention": _coattention, "attention_fusion": _attention_fusion, "none": _no_fusion}
