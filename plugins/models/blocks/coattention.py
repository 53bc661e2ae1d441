"""Co-attention, which weighs the positions of two sequences, each conditioned on the other."""

import torch
from torch import Tensor, nn

from .masking import masked_softmax, real_positions


class CoAttention(nn.Module):
    """Ilias 2024, equations 5.1-5.7; also 7.1-7.6 of section 7.4.1, and 8.23-8.28.

    Maps c (batch, N, c_width) and s (batch, T, s_width) to p (batch, `out_width`). Positions are
    rows here and columns in the thesis, so each product is the transpose of the printed one.
    p has chapter 8's order, c then s; chapter 5 swaps them, which a dense layer cannot tell.
    """

    def __init__(self, c_width: int, s_width: int, *, k: int = 40) -> None:
        super().__init__()
        self.out_width = c_width + s_width
        # At this scale the affinities start with unit variance, where tanh still has a slope.
        self.w_l = nn.Parameter(torch.randn(c_width, s_width) / (c_width * s_width) ** 0.5)
        self.w_c = nn.Linear(c_width, k, bias=False)
        self.w_s = nn.Linear(s_width, k, bias=False)
        self.w_hc = nn.Linear(k, 1, bias=False)
        self.w_hs = nn.Linear(k, 1, bias=False)

    def attention(
        self, c: Tensor, s: Tensor, c_mask: Tensor | None = None, s_mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """The weights a^c (batch, N) and a^s (batch, T), which an explanation shows."""
        real_pairs = real_positions(c, c_mask)[:, :, None] & real_positions(s, s_mask)[:, None, :]
        f = torch.tanh(c @ self.w_l @ s.mT) * real_pairs  # 5.1
        w_c_c, w_s_s = self.w_c(c), self.w_s(s)
        h_s = torch.tanh(w_s_s + f.mT @ w_c_c)  # 5.2
        h_c = torch.tanh(w_c_c + f @ w_s_s)  # 5.3
        a_s = masked_softmax(self.w_hs(h_s).mT, s_mask)  # 5.4
        a_c = masked_softmax(self.w_hc(h_c).mT, c_mask)  # 5.5
        return a_c.squeeze(1), a_s.squeeze(1)

    def forward(
        self, c: Tensor, s: Tensor, c_mask: Tensor | None = None, s_mask: Tensor | None = None
    ) -> Tensor:
        a_c, a_s = self.attention(c, s, c_mask, s_mask)
        s_hat = torch.einsum("bt,btd->bd", a_s, s)  # 5.6
        c_hat = torch.einsum("bn,bnd->bd", a_c, c)
        return torch.cat([c_hat, s_hat], dim=-1)  # 5.7
