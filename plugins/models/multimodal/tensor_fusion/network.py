"""The "Transcript+Image+Acoustic" baseline of Ilias 2024, table 8.1."""

from torch import Tensor, nn

from ...backbones.frozen_text import TextBackbone
from ...backbones.image import ImageBackbone
from ...blocks.fusion import TensorFusion
from . import TensorFusionParams


class TensorFusionNetwork(nn.Module):
    """image: a batch of the backbone's column; acoustic: (batch, `acoustic_width`)."""

    def __init__(
        self,
        params: TensorFusionParams,
        text: TextBackbone,
        backbone: ImageBackbone,
        acoustic_width: int,
        outputs: int,
    ) -> None:
        super().__init__()
        self.bert = text.encoder()
        self.vit = backbone.encoder()
        self.fuse = TensorFusion(
            self.bert.width,
            self.vit.width,
            params.fused_width,
            z_width=acoustic_width,
            width=params.embedding_width,
        )
        self.dropout = nn.Dropout(params.dropout)
        self.output = nn.Linear(params.fused_width, outputs)

    def forward(
        self, image: Tensor, acoustic: Tensor, tokens: Tensor, tokens_mask: Tensor
    ) -> Tensor:
        text = self.bert.summarise(tokens, tokens_mask)
        return self.output(self.dropout(self.fuse(text, self.vit(image), acoustic)))
