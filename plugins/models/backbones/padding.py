"""Keeping a batch's padding out of the matrix products of BERT's layers."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from torch import Tensor, nn

# With less padding or narrower layers, moving the words costs more than it saves.
LEAST_PADDING = 0.1
LEAST_WIDTH = 384


@contextmanager
def padding_skipped(layers: Sequence[Any], mask: Tensor) -> Iterator[None]:
    """Linear layers read the words alone. Attention and dropout still get the padded batch, so a
    seed draws the same masks. Not on an accelerator, which would wait while the words are counted.
    """
    is_wide = layers and layers[0].output.dense.out_features >= LEAST_WIDTH
    if not (is_wide and mask.is_cpu and 1 - mask.float().mean() >= LEAST_PADDING):
        yield
        return
    words = mask.flatten().nonzero()[:, 0]

    def pack(module: nn.Module, inputs: tuple[Tensor]) -> Tensor:
        (x,) = inputs  # shorter than the mask, if only [CLS] is wanted
        return x.flatten(0, 1).index_select(0, words) if x.shape[:2] == mask.shape else x

    def unpack(module: nn.Module, inputs: Any, y: Tensor) -> Tensor:
        if y.ndim == 3:
            return y
        rows = y.new_zeros(mask.numel(), y.shape[1]).index_copy_(0, words, y)
        return rows.view(*mask.shape, -1)

    with ExitStack() as hooks:
        for layer in layers:
            attention = layer.attention.self
            alone = attention.query, attention.key, attention.value, layer.attention.output.dense
            for first in (*alone, layer.intermediate):
                hooks.enter_context(first.register_forward_pre_hook(pack))
            for last in (*alone, layer.output.dense):
                hooks.enter_context(last.register_forward_hook(unpack))
        yield
