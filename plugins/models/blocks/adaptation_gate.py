"""The multimodal adaptation gate, which shifts word vectors by other modalities."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

NORM_EPSILON = 1e-6


class MultimodalAdaptationGate(nn.Module):
    """Ilias 2024, equations 4.3-4.6; with several modalities, 7.1-7.5 of section 7.4.2.

    Takes word vectors e (batch, length, width) and one vector (batch, its width) for each of
    `modality_widths`, already projected, and returns the shifted words. Words do not interact,
    so there is no mask. The thesis gives no dropout rate: the default is BERT's.
    """

    def __init__(
        self, width: int, modality_widths: Sequence[int], *, beta: float, dropout: float = 0.1
    ) -> None:
        super().__init__()
        self.beta = beta
        self.modalities = nn.ModuleList(GatedModality(width, each) for each in modality_widths)
        self.b_m = nn.Parameter(torch.zeros(width))
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(dropout)

    def forward(self, e: Tensor, *vectors: Tensor) -> Tensor:
        terms = (gated(e, h) for gated, h in zip(self.modalities, vectors, strict=True))
        h_m = sum(terms, start=self.b_m)  # 4.4
        ratio = _length(e) / _length(h_m).clamp(min=NORM_EPSILON)
        alpha = (ratio * self.beta).clamp(max=1)  # 4.6
        e_m = e + alpha * h_m  # 4.5
        return self.dropout(self.norm(e_m))


class GatedModality(nn.Module):
    """One modality's term of the shift. As written, W_hv is a matrix and b_v a scalar."""

    def __init__(self, width: int, modality_width: int) -> None:
        super().__init__()
        self.w_hv = nn.Linear(width + modality_width, width, bias=False)
        self.b_v = nn.Parameter(torch.zeros(()))
        self.w_v = nn.Linear(modality_width, width, bias=False)

    def forward(self, e: Tensor, vector: Tensor) -> Tensor:
        h_v = vector[:, None, :]
        repeated = h_v.expand(-1, e.shape[1], -1)
        gate = torch.sigmoid(self.w_hv(torch.cat([e, repeated], dim=-1)) + self.b_v)  # 4.3
        return gate * self.w_v(h_v)


def _length(vectors: Tensor) -> Tensor:
    return torch.linalg.vector_norm(vectors, dim=-1, keepdim=True)
