"""Running a frozen encoder on a batch."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import torch
from torch import Tensor, nn

from harness import fast_products

from .precision import Precision

M = TypeVar("M", bound=nn.Module)


def prepared(encoder: M, device: str, precision: Precision) -> M:
    """Ready for `inference`. Linear layers are cast here, or autocast would do it every batch."""
    for module in encoder.modules():
        if isinstance(module, nn.Linear):
            module.to(getattr(torch, precision))
    return encoder.eval().to(device)


@contextmanager
def inference(encoder: nn.Module, device: str, precision: Precision) -> Iterator[None]:
    with torch.no_grad(), fast_products(encoder):
        if precision == "float32":
            yield
        else:
            with torch.autocast(torch.device(device).type, getattr(torch, precision)):
                yield


def padded(sequences: list[Tensor]) -> tuple[Tensor, Tensor]:
    """The sequences as (batch, length, ...), and a mask that is False at the padding."""
    ones = [each.new_ones(len(each), dtype=torch.bool) for each in sequences]
    pad = nn.utils.rnn.pad_sequence
    return pad(sequences, batch_first=True), pad(ones, batch_first=True)


def mean_over_time(states: Tensor, mask: Tensor) -> Tensor:
    """(batch, length, width) to (batch, width), in float32 and without the padding."""
    return states.float().where(mask[..., None], 0).sum(dim=1) / mask.sum(dim=1, keepdim=True)
