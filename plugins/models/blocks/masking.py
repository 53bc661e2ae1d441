"""Operations on padded sequences that leave the padding out.

Throughout the blocks, a sequence is (batch, length, width). Its mask is boolean, (batch, length),
and True at the real positions; None says that there is no padding. What a block outputs at a
padded position is finite and meaningless.
"""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence


def real_positions(sequence: Tensor, mask: Tensor | None) -> Tensor:
    """The mask, or one that is all True if it is None."""
    return sequence.new_ones(sequence.shape[:2], dtype=torch.bool) if mask is None else mask


def masked_mean(sequence: Tensor, mask: Tensor | None = None) -> Tensor:
    """Global average pooling over the real positions: (batch, width)."""
    real = real_positions(sequence, mask)[:, :, None]
    return sequence.masked_fill(~real, 0).sum(dim=1) / real.sum(dim=1).clamp(min=1)


def masked_softmax(scores: Tensor, mask: Tensor | None) -> Tensor:
    """Weights along the last axis of (batch, rows, length) scores; padding gets exactly 0."""
    if mask is None:
        return torch.softmax(scores, dim=-1)
    padding = ~mask[:, None, :]
    # With -inf here, an empty sequence would give NaN and not zeros.
    scores = scores.masked_fill(padding, torch.finfo(scores.dtype).min)
    return torch.softmax(scores, dim=-1).masked_fill(padding, 0)


def attend(q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None) -> Tensor:
    """softmax(Q K^T / sqrt(d_k)) V over the real keys."""
    return masked_softmax(q @ k.mT / k.shape[-1] ** 0.5, mask) @ v


def join_sequences(
    x: Tensor, y: Tensor, x_mask: Tensor | None = None, y_mask: Tensor | None = None
) -> tuple[Tensor, Tensor]:
    """x followed by y, and the mask of the whole."""
    mask = torch.cat([real_positions(x, x_mask), real_positions(y, y_mask)], dim=1)
    return torch.cat([x, y], dim=1), mask


def final_states(lstm: nn.LSTM, sequence: Tensor, mask: Tensor) -> Tensor:
    """Each direction's state after the real positions: (batch, directions × units)."""
    lengths = mask.sum(dim=1).cpu()
    packed = pack_padded_sequence(sequence, lengths, batch_first=True, enforce_sorted=False)
    _, (states, _) = lstm(packed)
    return states.transpose(0, 1).flatten(1)
