"""The part of saving that needs torch, which a classical model never imports."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from ..models.training.batches import Columns, Padded
from ..models.training.model import NetworkModel

Shapes = Mapping[str, tuple[list[int], str]]  # of one sample: each argument's shape and type


@contextmanager
def input_shapes() -> Iterator[dict[nn.Module, Shapes]]:
    """What each module that is called in the block takes by name: a network, its columns."""
    seen: dict[nn.Module, Shapes] = {}

    def note(module: nn.Module, args: Any, batch: dict[str, Any], output: Any) -> None:
        seen[module] = {
            name: (list(column.shape[1:]), str(column.dtype).removeprefix("torch."))
            for name, column in batch.items()
            if isinstance(column, Tensor)
        }

    with nn.modules.module.register_module_forward_hook(note, with_kwargs=True):
        yield seen


def rebuild(model: NetworkModel[Any], shapes: Shapes) -> nn.Module:
    """The untrained network, built on one blank sample in place of the training part."""
    blanks = {name: np.zeros([1, *shape], kind) for name, (shape, kind) in shapes.items()}
    masks = {f"{name}_mask" for name in blanks}
    columns: Columns = {
        name: Padded(list(blank)) if f"{name}_mask" in blanks else blank
        for name, blank in blanks.items()
        if name not in masks
    }
    torch.manual_seed(model.context.seed)  # as in training, for buffers that no state holds
    return model.build(columns).to(model.context.device)


def write_tensors(tensors: Mapping[str, Tensor], path: Path) -> None:
    # Copies, as safetensors refuses tensors that share memory.
    save_file({k: t.detach().to("cpu", copy=True).contiguous() for k, t in tensors.items()}, path)
