"""Multimodal BERT: Ilias 2024, section 4.2.1.1 and figure 4.1; section 7.4.2 and figure 7.2."""

from collections.abc import Mapping
from typing import NamedTuple

from torch import Tensor, nn

from ...backbones.frozen_text import PrecomputedText
from ...backbones.text import SecondEncoder, TextEncoder
from ...blocks.adaptation_gate import MultimodalAdaptationGate
from . import MultimodalBertParams


class Modality(NamedTuple):
    """The encoder that maps a column to h, (batch, `width`)."""

    encoder: nn.Module
    width: int


class MultimodalBert(nn.Module):
    """text: (batch, length, ...); text_mask: (batch, length); and a column for each modality."""

    def __init__(
        self,
        params: MultimodalBertParams,
        first: TextEncoder | PrecomputedText,
        modalities: Mapping[str, Modality],
        second: SecondEncoder,
        head: nn.Module,
    ) -> None:
        super().__init__()
        self.first = first
        self.modalities = nn.ModuleDict({name: each.encoder for name, each in modalities.items()})
        self.gate = MultimodalAdaptationGate(
            first.width,
            [each.width for each in modalities.values()],
            beta=params.beta,
            dropout=params.dropout,
        )
        self.second = second
        self.dropout = nn.Dropout(params.summary_dropout)
        self.head = head

    def forward(self, text: Tensor, text_mask: Tensor, **columns: Tensor) -> Tensor:
        e = self.first(text, text_mask)
        h = [encoder(columns[name]) for name, encoder in self.modalities.items()]
        e_m = self.gate(e, *h)  # 4.3-4.6, 7.1-7.5
        cls = self.second.summarise(e_m, text_mask)
        return self.head(self.dropout(cls))
