"""Bilinear fusions: each is one way to factorise the tensor T in out = T ×1 x ×2 y.

Ilias 2024 (sections 4.3.1 and 9.3) cites them without equations or inner sizes, so each follows
its own paper, less the dropout, and the default sizes are assumed.
All map x (batch, x_width) and y (batch, y_width) to (batch, out_width).
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

ROOT_EPSILON = 1e-6


def power_normalise(z: Tensor) -> Tensor:
    """The signed square root, then unit length along the last axis.

    sign(z) sqrt|z| has an infinite slope at 0; z / sqrt(|z| + epsilon) is a smooth approximation.
    """
    return functional.normalize(z * torch.rsqrt(z.abs() + ROOT_EPSILON), dim=-1)


def _weights(*shape: int, fan_in: int) -> nn.Parameter:
    """Random weights that keep the variance of a sum of `fan_in` terms."""
    return nn.Parameter(torch.randn(shape) * fan_in**-0.5)


class MLB(nn.Module):
    """Multimodal low-rank bilinear pooling (Kim et al. 2017): P (tanh(U x) * tanh(V y))."""

    def __init__(self, x_width: int, y_width: int, out_width: int, *, width: int = 1200) -> None:
        super().__init__()
        self.u = nn.Linear(x_width, width)
        self.v = nn.Linear(y_width, width)
        self.p = nn.Linear(width, out_width)

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        return self.p(torch.tanh(self.u(x)) * torch.tanh(self.v(y)))


class MFH(nn.Module):
    """Multimodal factorised high-order pooling (Yu et al. 2018): `order` MFB blocks in cascade.

    A block expands to `width * factor` products, multiplies them by the previous block's, and
    squeezes them by summing each run of `factor`.
    """

    def __init__(
        self,
        x_width: int,
        y_width: int,
        out_width: int,
        *,
        width: int = 1200,
        factor: int = 2,
        order: int = 2,
    ) -> None:
        super().__init__()
        self.factor = factor
        self.u = nn.ModuleList(nn.Linear(x_width, width * factor) for _ in range(order))
        self.v = nn.ModuleList(nn.Linear(y_width, width * factor) for _ in range(order))
        self.out = nn.Linear(width * order, out_width)

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        expanded = x.new_ones(())
        squeezed = []
        for u, v in zip(self.u, self.v, strict=True):
            expanded = expanded * u(x) * v(y)
            squeezed.append(power_normalise(expanded.unflatten(-1, (-1, self.factor)).sum(-1)))
        return self.out(torch.cat(squeezed, dim=-1))


class MFB(MFH):
    """Multimodal factorised bilinear pooling (Yu et al. 2018): a single block of MFH."""

    def __init__(
        self, x_width: int, y_width: int, out_width: int, *, width: int = 1200, factor: int = 2
    ) -> None:
        super().__init__(x_width, y_width, out_width, width=width, factor=factor, order=1)


class Tucker(nn.Module):
    """Tucker fusion (Ben-younes et al. 2017): three factor matrices around a full core tensor."""

    def __init__(self, x_width: int, y_width: int, out_width: int, *, width: int = 64) -> None:
        super().__init__()
        self.w_x = nn.Linear(x_width, width)
        self.w_y = nn.Linear(y_width, width)
        self.core = _weights(width, width, width, fan_in=width**2)
        self.w_o = nn.Linear(width, out_width)

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        x, y = torch.tanh(self.w_x(x)), torch.tanh(self.w_y(y))
        return self.w_o(torch.einsum("bi,ijk,bj->bk", x, self.core, y))


class MUTAN(nn.Module):
    """Tucker fusion in which each slice of the core has a low `rank` (Ben-younes et al. 2017)."""

    def __init__(
        self, x_width: int, y_width: int, out_width: int, *, width: int = 512, rank: int = 10
    ) -> None:
        super().__init__()
        self.w_x = nn.Linear(x_width, width)
        self.w_y = nn.Linear(y_width, width)
        self.core = LowRankCores(chunks=1, width=width, rank=rank)
        self.w_o = nn.Linear(width, out_width)

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        x, y = torch.tanh(self.w_x(x)), torch.tanh(self.w_y(y))
        return self.w_o(self.core(x, y).flatten(1))


class BLOCK(nn.Module):
    """Block-superdiagonal fusion (Ben-younes et al. 2019).

    The projections are cut into `chunks`. Each pair of chunks has its own core, with slices of
    low `rank`, and its own normalisation.
    """

    def __init__(
        self,
        x_width: int,
        y_width: int,
        out_width: int,
        *,
        width: int = 1600,
        chunks: int = 20,
        rank: int = 15,
    ) -> None:
        super().__init__()
        if width % chunks:
            raise ValueError(f"BLOCK's width, {width}, must be a multiple of its {chunks} chunks.")
        self.a = nn.Linear(x_width, width)
        self.b = nn.Linear(y_width, width)
        self.cores = LowRankCores(chunks=chunks, width=width // chunks, rank=rank)
        self.c = nn.Linear(width, out_width)

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        z = self.cores(self.a(x), self.b(y))
        return self.c(power_normalise(z).flatten(1))


class LowRankCores(nn.Module):
    """For each chunk, z = sum over r of (x M_r) * (y N_r).

    x and y are (batch, chunks * width); z is (batch, chunks, width).
    """

    def __init__(self, *, chunks: int, width: int, rank: int) -> None:
        super().__init__()
        self.chunks = chunks
        self.m = _weights(chunks, width, rank, width, fan_in=width)
        self.n = _weights(chunks, width, rank, width, fan_in=width * rank)

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        x_m = torch.einsum("bci,cirk->bcrk", x.unflatten(-1, (self.chunks, -1)), self.m)
        y_n = torch.einsum("bcj,cjrk->bcrk", y.unflatten(-1, (self.chunks, -1)), self.n)
        return (x_m * y_n).sum(dim=2)
