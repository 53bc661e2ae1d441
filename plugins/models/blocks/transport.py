"""Optimal transport between sequences (Ilias 2024, section 8.3.1).

Mass is uniform over the real positions. A plan is applied as a barycentric map: each position
becomes the mean of those it is coupled with, weighted by the plan.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np
import ot
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from .masking import masked_softmax, real_positions

# After this many pivots POT returns an inexact plan with only a warning, so the limit is generous.
MAX_PIVOTS = 10_000_000


class OptimalTransportKernel(nn.Module):
    """Gives the image sequence the text's length, by transport onto learned supports.

    The thesis cites Mialon et al. 2021 and gives no equations or settings. It pads every text to
    one length; here there are `max_length` supports, and a text uses as many as it has tokens.
    Maps y (batch, T, width) and the text's mask (batch, n) to S (batch, n, width), which has that
    mask. Each row of S is a mean of rows of y; the paper's embedding is that over sqrt(n).
    """

    def __init__(
        self, width: int, max_length: int, *, epsilon: float = 0.1, iterations: int = 30
    ) -> None:
        super().__init__()
        self.epsilon = epsilon
        self.iterations = iterations
        # At this scale the scores start with unit variance, so each support blends many patches.
        self.supports = nn.Parameter(torch.randn(max_length, width) * epsilon / width**0.5)

    def forward(self, y: Tensor, text_mask: Tensor, y_mask: Tensor | None = None) -> Tensor:
        if text_mask.shape[1] > len(self.supports):
            raise ValueError(
                f"The text has {text_mask.shape[1]} positions, but the optimal transport kernel "
                f"was built for at most {len(self.supports)}."
            )
        # The i-th real token takes the i-th support, on whichever side the padding lies.
        rank = (text_mask.cumsum(dim=1) - 1).clamp(min=0)
        with _in_single_precision():  # a division by epsilon magnifies any rounding
            y = y.to(self.supports.dtype)
            scores = functional.embedding(rank, self.supports) @ y.mT / self.epsilon
            return sinkhorn(scores, text_mask, real_positions(y, y_mask), self.iterations) @ y


def sinkhorn(scores: Tensor, row_mask: Tensor, column_mask: Tensor, iterations: int) -> Tensor:
    """The entropic plan for scores = -cost / epsilon (batch, rows, columns); each row sums to 1.

    The scalings u and v are kept as logarithms, since exp(scores) overflows. Uniform marginals
    only add constants to them, which the last softmax cancels. There is no early stop, because
    it would make a sample's plan depend on the rest of its batch.
    """
    lowest = torch.finfo(scores.dtype).min
    log_v = torch.zeros_like(scores[:, :1, :])
    for _ in range(iterations):
        by_row = (scores + log_v).masked_fill(~column_mask[:, None, :], lowest)
        log_u = -by_row.logsumexp(dim=2, keepdim=True)
        by_column = (scores + log_u).masked_fill(~row_mask[:, :, None], lowest)
        log_v = -by_column.logsumexp(dim=1, keepdim=True)
    return masked_softmax(scores + log_v, column_mask)


def earth_movers_transport(
    source: Tensor,
    target: Tensor,
    source_mask: Tensor | None = None,
    target_mask: Tensor | None = None,
) -> Tensor:
    """OT(source -> target) of equations 8.19 and 8.20, under the squared Euclidean cost.

    The result has the shape and mask of `source`, and its rows are means of rows of `target`.
    The exact plan has no gradient, so only `target` gets one. It jumps between near ties, so the
    rounding of half precision can change it.
    """
    sources, targets = (x.detach().cpu().double().numpy() for x in (source, target))
    real_sources = real_positions(source, source_mask).cpu().numpy()
    real_targets = real_positions(target, target_mask).cpu().numpy()
    maps = np.zeros((len(source), source.shape[1], target.shape[1]))
    for i, (rows, columns) in enumerate(zip(real_sources, real_targets, strict=True)):
        maps[i][np.ix_(rows, columns)] = _barycentric_map(sources[i, rows], targets[i, columns])
    with _in_single_precision():
        target = target.to(torch.promote_types(target.dtype, torch.float32))
        return torch.from_numpy(maps).to(target.dtype).to(target.device) @ target


@contextmanager
def _in_single_precision() -> Iterator[None]:
    """Turns autocast off, on every device."""
    with ExitStack() as stack:
        for device in filter(torch.is_autocast_enabled, ("cpu", "cuda", "mps")):
            stack.enter_context(torch.autocast(device, enabled=False))
        yield


def _barycentric_map(
    source: NDArray[np.float64], target: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The exact plan between two sets of points, with each row scaled to sum to 1.

    Equal sources are merged into one point. Otherwise they tie, and rounding decides the plan.
    This happens in the ablation of section 8.6 that repeats one vector at every position.
    """
    points, point_of_row, counts = np.unique(
        source, axis=0, return_inverse=True, return_counts=True
    )
    cost = ot.dist(points, target)
    if not np.isfinite(cost).all():
        # POT would answer with an empty plan, and so hide that training has diverged.
        return np.full((len(source), len(target)), np.nan)
    mass = counts / len(source)
    plan = ot.emd(mass, ot.unif(len(target)), cost, numItermax=MAX_PIVOTS)
    return (plan / mass[:, None])[point_of_row.ravel()]
