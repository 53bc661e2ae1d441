"""The networks of Ilias 2024, section 5.4.

A text is what `TextBackbone.column` holds, (batch, length, ...), and its mask is (batch, length).
"""

from collections.abc import Mapping

from torch import Tensor, nn

from ...backbones.frozen_text import Pooling, PrecomputedText
from ...backbones.text import SecondEncoder, TextEncoder
from ...blocks.coattention import CoAttention
from ...blocks.masking import masked_mean


class PooledTransformer(nn.Module):
    """Section 5.4.1.1, and with a head for each of two tasks, MTL-BERT of section 5.4.2."""

    def __init__(
        self,
        encoder: TextEncoder | PrecomputedText,
        pooling: Pooling,
        heads: Mapping[str, nn.Module],
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.pooling = pooling
        self.heads = nn.ModuleDict(heads)

    def forward(self, text: Tensor, text_mask: Tensor) -> dict[str, Tensor]:
        if self.pooling == "summary":
            vector = self.encoder.summarise(text, text_mask)
        else:
            vector = masked_mean(self.encoder(text, text_mask), text_mask)
        return {task: head(vector) for task, head in self.heads.items()}


class SiameseCoAttention(nn.Module):
    """Section 5.4.1.2. s1 and s2 are the two statements."""

    def __init__(
        self, encoder: TextEncoder | PrecomputedText, k: int, dropout: float, head: nn.Module
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.coattention = CoAttention(encoder.width, encoder.width, k=k)
        self.dropout = nn.Dropout(dropout)
        self.head = head

    def forward(self, s1: Tensor, s1_mask: Tensor, s2: Tensor, s2_mask: Tensor) -> Tensor:
        c, s = self.encoder(s1, s1_mask), self.encoder(s2, s2_mask)
        p = self.coattention(c, s, s1_mask, s2_mask)  # 5.1-5.7
        return self.head(self.dropout(p))


class DoubleEncoder(nn.Module):
    """MTL-BERT-DE of section 5.4.2: each task has an encoder of its own, above a shared one."""

    def __init__(
        self,
        shared: TextEncoder | PrecomputedText,
        encoders: Mapping[str, SecondEncoder],
        heads: Mapping[str, nn.Module],
    ) -> None:
        super().__init__()
        self.shared = shared
        self.encoders = nn.ModuleDict(encoders)
        self.heads = nn.ModuleDict(heads)

    def forward(self, text: Tensor, text_mask: Tensor) -> dict[str, Tensor]:
        words = self.shared(text, text_mask)
        return {
            task: self.heads[task](masked_mean(encoder(words, text_mask), text_mask))
            for task, encoder in self.encoders.items()
        }
