"""The networks of Ilias 2024, sections 6.4, 7.4.1 and 7.4.3, which differ in their fusion."""

from collections.abc import Callable

from torch import Tensor, nn

from ...backbones.frozen_text import TextBackbone
from ...backbones.image import ImageBackbone
from ...blocks.coattention import CoAttention
from ...blocks.crossmodal_attention import CrossmodalAttention
from ...blocks.fusion import make_fusion
from ...blocks.gated_attention import GatedSelfAttention
from ...blocks.masking import join_sequences, masked_mean
from . import BertVitParams


class JointGatedAttention(nn.Module):
    """Section 7.4.3: words x and patches y attend to themselves and to each other at once."""

    def __init__(self, x_width: int, y_width: int, gate_width: int) -> None:
        super().__init__()
        self.out_width = x_width
        self.project = nn.Identity() if y_width == x_width else nn.Linear(y_width, x_width)
        self.attention = GatedSelfAttention(x_width, gate_width=gate_width)

    def forward(self, x: Tensor, y: Tensor, x_mask: Tensor) -> Tensor:
        z, mask = join_sequences(x, self.project(y), x_mask)  # 7.1
        h = self.attention(z, mask)  # 7.2-7.5
        return masked_mean(h, mask)


# These read every word and patch. The other fusions read [CLS] and z_0^L alone.
ATTENTIONS: dict[str, Callable[..., CrossmodalAttention | CoAttention | JointGatedAttention]] = {
    "crossmodal": CrossmodalAttention,
    "coattention": lambda text, image, k: CoAttention(text, image, k=k),
    "gated_attention": JointGatedAttention,
}


class BertVit(nn.Module):
    """image and tokens: a batch of each backbone's column; tokens_mask: (batch, length).

    `make_head` builds the output layers for a fused vector of the given width.
    """

    def __init__(
        self,
        params: BertVitParams,
        text: TextBackbone,
        backbone: ImageBackbone,
        make_head: Callable[[int], nn.Module],
    ) -> None:
        super().__init__()
        self.bert = text.encoder()
        self.vit = backbone.encoder()
        widths = self.bert.width, self.vit.width, params.fusion_width
        self.attends = params.fusion in ATTENTIONS
        attention = ATTENTIONS[params.fusion](*widths) if self.attends else None
        self.fuse = attention or make_fusion(params.fusion, *widths)
        self.dropout = nn.Dropout(params.fusion_dropout)
        self.head = make_head(attention.out_width if attention else params.fusion_width)

    def forward(self, image: Tensor, tokens: Tensor, tokens_mask: Tensor) -> Tensor:
        text, speech = self.bert(tokens, tokens_mask), self.vit(image)
        if self.attends:
            fused = self.fuse(text, speech, tokens_mask)
        else:
            fused = self.fuse(self.bert.summary(text, tokens_mask), speech)
        return self.head(self.dropout(fused))
