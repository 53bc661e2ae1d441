"""Running a network on samples."""

from collections.abc import Callable, Mapping

import numpy as np
import torch
from torch import nn
from torch.nn.modules.batchnorm import _BatchNorm

from ..products import fast_products
from .batches import MPS_LENGTH_STEP, Columns, collate, in_batches, lengths_of
from .objective import MAIN
from .recipe import Precision, Recipe

Augmentations = Mapping[str, Callable[[torch.Tensor], torch.Tensor]]  # of a batch, by column


def forward(
    network: nn.Module,
    columns: Columns,
    rows: np.ndarray,
    precision: Precision,
    device: str,
    augmentations: Augmentations | None = None,
) -> Mapping[str, torch.Tensor]:
    """The network's outputs for one batch, by name."""
    batch = collate(columns, rows, device, _length_step(network, device))
    batch |= {name: augment(batch[name]) for name, augment in (augmentations or {}).items()}
    if precision == "float32":
        return _by_name(network(**batch))
    with torch.autocast(torch.device(device).type, getattr(torch, precision)):
        return {name: output.float() for name, output in _by_name(network(**batch)).items()}


@torch.no_grad()
def evaluate(
    network: nn.Module, columns: Columns, count: int, recipe: Recipe, device: str
) -> dict[str, torch.Tensor]:
    """The network's outputs for all `count` samples, batched by length to reduce padding."""
    network.eval()
    order = lengths_of(columns, count).argsort(kind="stable")
    batches = in_batches(order, recipe.batch_size)
    with fast_products(network):
        outputs = [forward(network, columns, rows, recipe.precision, device) for rows in batches]
    joined = {name: torch.cat([output[name] for output in outputs]) for name in outputs[0]}
    # An output of another length is left as it is, for the objective to refuse or ignore.
    return {name: x[order.argsort()] if len(x) == count else x for name, x in joined.items()}


def has_batch_norm(network: nn.Module) -> bool:
    return any(isinstance(module, _BatchNorm) for module in network.modules())


def _length_step(network: nn.Module, device: str) -> int:
    """More padding changes no output, unless it enters a batch norm's statistics in training."""
    is_worthwhile = device == "mps" and not (network.training and has_batch_norm(network))
    return MPS_LENGTH_STEP if is_worthwhile else 1


def _by_name(outputs: torch.Tensor | Mapping[str, torch.Tensor]) -> Mapping[str, torch.Tensor]:
    return outputs if isinstance(outputs, Mapping) else {MAIN: outputs}
