"""The networks of Ilias 2024, section 9.3 and figure 9.1.

`supernet` also holds the network derived from it, as saved weights are named by that attribute.
"""

from torch import Tensor, nn

from ...backbones.frozen_text import TextBackbone
from ...blocks.darts import CellStack
from ...blocks.fusion import make_fusion
from . import DartsBertParams


class Darts(nn.Module):
    """The speech-only row of table 9.1. image: (batch, 3, size, size)."""

    def __init__(self, cnn: CellStack, outputs: int) -> None:
        super().__init__()
        self.supernet = cnn
        self.output = nn.Linear(self.supernet.width, outputs)

    def forward(self, image: Tensor) -> Tensor:
        return self.output(self.supernet(image))


class DartsBert(nn.Module):
    """image: (batch, 3, size, size); tokens: the text backbone's column, with its mask."""

    def __init__(
        self, params: DartsBertParams, cnn: CellStack, text: TextBackbone, outputs: int
    ) -> None:
        super().__init__()
        self.supernet = cnn
        self.project_speech = nn.Linear(self.supernet.width, params.width)
        self.bert = text.encoder()
        self.project_text = nn.Linear(self.bert.width, params.width)
        self.fuse = make_fusion(
            params.fusion, params.width, params.width, params.fused_width, **params.fusion_sizes
        )
        self.output = nn.Linear(params.fused_width, outputs)

    def forward(self, image: Tensor, tokens: Tensor, tokens_mask: Tensor) -> Tensor:
        z_v = self.project_speech(self.supernet(image))
        z_t = self.project_text(self.bert.summarise(tokens, tokens_mask))
        z_f = self.fuse(z_t, z_v)
        return self.output(z_f)
