"""From per-sample arrays to padded batches of tensors."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
import torch

from ...cache.features import StoredArrays

Rows = TypeVar("Rows")

HELD_BYTES = 2**28  # a larger column is read batch by batch, so memory does not grow with a corpus
MPS_LENGTH_STEP = 32  # MPS compiles a graph for each shape of batch, and keeps it
POOLED_BATCHES = 50  # this many batches' worth of random rows are sorted by length together


@dataclass(frozen=True)
class Padded:
    """A column whose rows differ in length along their first axis.

    Each batch is padded to its longest row or, on MPS, a little further. `forward` then also gets
    `<column>_mask`, of shape (batch, length), which is False at the padding.

    Parameters
    ----------
    rows : sequence of ndarray
        One array per sample.
    value : float
        The value to pad with.

    Examples
    --------
    >>> import numpy as np
    >>> from harness import Padded
    >>> Padded([np.ones((3, 8)), np.ones((5, 8))]).lengths.tolist()
    [3, 5]
    """

    rows: Sequence[np.ndarray]
    value: float = 0

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.array([len(row) for row in self.rows])


Columns = Mapping[str, Sequence[np.ndarray] | np.ndarray | Padded]
"""A network's inputs, as `NetworkModel.encode` returns them.

Each key names an argument of the network's `forward`. Each value holds one array per sample, and
is `Padded` if their lengths differ.

Examples
--------
>>> import numpy as np
>>> from harness import Padded
>>> columns = {"age": np.array([[71.0], [64.0]]), "tokens": Padded([np.arange(3), np.arange(5)])}

These are read by `forward(self, age, tokens, tokens_mask)`.
"""


def held_in_memory(columns: Columns) -> Columns:
    """The same columns, with small cached features loaded once instead of at every step."""
    return {
        name: Padded(_held(rows.rows), rows.value) if isinstance(rows, Padded) else _held(rows)
        for name, rows in columns.items()
    }


def _held(rows: Rows) -> Rows | list[np.ndarray]:
    if not isinstance(rows, StoredArrays):
        return rows
    fits = sum(path.stat().st_size for path in rows.paths) <= HELD_BYTES
    return list(rows) if fits else rows


def lengths_of(columns: Columns, count: int) -> np.ndarray:
    """Each sample's length, over all the padded columns."""
    padded = (column.lengths for column in columns.values() if isinstance(column, Padded))
    return sum(padded, start=np.zeros(count, dtype=int))


def collate(
    columns: Columns, rows: np.ndarray, device: str, length_step: int = 1
) -> dict[str, torch.Tensor]:
    """Lengths are rounded up to `length_step`, but never beyond the column's longest row, which
    may be all that the network can read.
    """
    batch = {}
    for name, column in columns.items():
        if isinstance(column, Padded):
            tensors = [as_tensor(column.rows[row]) for row in rows]
            lengths = torch.tensor([len(tensor) for tensor in tensors])
            length = int(lengths.max())
            if excess := -length % length_step:
                length = min(length + excess, int(column.lengths.max()))
            batch[name] = _padded(tensors, length, column.value)
            batch[f"{name}_mask"] = torch.arange(length) < lengths[:, None]
        else:
            batch[name] = torch.stack([as_tensor(column[row]) for row in rows])
    return {name: sent_to(device, tensor) for name, tensor in batch.items()}


def _padded(rows: list[torch.Tensor], length: int, value: float) -> torch.Tensor:
    padded = rows[0].new_full((len(rows), length, *rows[0].shape[1:]), value)
    for place, row in zip(padded, rows, strict=True):
        place[: len(row)] = row
    return padded


def sent_to(device: str | torch.device, tensor: torch.Tensor) -> torch.Tensor:
    """From pinned memory, a copy to CUDA does not wait for the work that is queued there."""
    if str(device).startswith("cuda"):
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)


def as_tensor(array: np.ndarray) -> torch.Tensor:
    """A copy. Floats become float32, as MPS does not support float64."""
    array = np.asarray(array)
    return torch.from_numpy(np.array(array, dtype="f4" if array.dtype.kind == "f" else None))


def in_batches(rows: np.ndarray, size: int) -> list[np.ndarray]:
    """`rows` in batches. A single last row joins the previous batch, as batch norm needs two."""
    cuts = list(range(size, len(rows), size))
    if size > 1 and cuts and cuts[-1] == len(rows) - 1:
        cuts.pop()
    return np.split(rows, cuts)


def batches_of_like_length(
    lengths: np.ndarray, size: int, generator: np.random.Generator
) -> list[np.ndarray]:
    """One epoch's batches, with little padding. Their members and order change at every call."""
    pools = in_batches(generator.permutation(len(lengths)), size * POOLED_BATCHES)
    rows = np.concatenate([pool[lengths[pool].argsort(kind="stable")] for pool in pools])
    batches = in_batches(rows, size)
    return [batches[number] for number in generator.permutation(len(batches))]


def endless_batches(count: int, size: int, generator: np.random.Generator) -> Iterator[np.ndarray]:
    while True:
        yield from in_batches(generator.permutation(count), size)
