"""The network of Ilias 2024, section 4.3.1 and figure 4.2."""

from collections.abc import Mapping

from torch import Tensor, nn

from ...backbones.frozen_text import TextBackbone
from ...backbones.image import ImageBackbone
from ...blocks.fusion import make_fusion
from . import XattnParams
from .ablations import CROSS_ATTENTIONS, SideBySide


class Xattn(nn.Module):
    """image and tokens: a batch of each backbone's column; tokens_mask: (batch, length).

    `outputs` gives the width of each task's output layer (section 4.3.1.2).
    """

    def __init__(
        self,
        params: XattnParams,
        text: TextBackbone,
        backbone: ImageBackbone,
        outputs: Mapping[str, int],
    ) -> None:
        super().__init__()
        self.bert = text.encoder()
        self.alexnet = backbone.encoder()
        self.project_image = nn.Linear(self.alexnet.width, self.bert.width)
        self.cross_attention = CROSS_ATTENTIONS[params.cross_attention](self.bert.width)
        width = self.cross_attention.out_width
        self.fuse: nn.Module
        if params.fusion != "none":
            fused_width = params.fused_width
            self.fuse = make_fusion(params.fusion, width, width, fused_width, **params.fusion_sizes)
        else:
            self.fuse, fused_width = SideBySide(), 2 * width
        self.outputs = nn.ModuleDict(
            {task: nn.Linear(fused_width, units) for task, units in outputs.items()}
        )

    def forward(self, image: Tensor, tokens: Tensor, tokens_mask: Tensor) -> dict[str, Tensor]:
        f_t = self.bert.summarise(tokens, tokens_mask)  # [CLS]
        f_v = self.project_image(self.alexnet(image))
        e_t, e_i = self.cross_attention(f_t, f_v)
        z = self.fuse(e_t, e_i)
        return {task: output(z) for task, output in self.outputs.items()}
