"""Whisper's encoder, without the work that transformers repeats."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from torch.overrides import TorchFunctionMode
from transformers.modeling_outputs import BaseModelOutput

from ..models.products import linear, product_library

QUERIES_AT_ONCE = 250  # their scores stay in the processor's cache


@contextmanager
def encoding_once(encoder: Any) -> Iterator[None]:
    """Each window is encoded alone, and its states are kept until other windows are asked for.

    `generate` asks again to guess the language, to detect silence, and at each temperature.
    """
    forward = encoder.forward
    known: dict[bytes, Tensor] = {}

    def encode(window: Tensor) -> Tensor:
        is_faster = product_library(window.device.type) == "onednn"
        with _AttentionByProducts() if is_faster else nullcontext():
            return forward(window[None]).last_hidden_state

    def remembering(input_features: Tensor, *args: Any, **options: Any) -> BaseModelOutput:
        keys = [window.cpu().numpy().tobytes() for window in input_features]
        if not known.keys() >= set(keys):
            known.clear()
            known.update(zip(keys, map(encode, input_features), strict=True))
        states: Any = torch.cat([known[key] for key in keys])
        return BaseModelOutput(last_hidden_state=states)

    encoder.forward = remembering
    try:
        yield
    finally:
        del encoder.forward


class _AttentionByProducts(TorchFunctionMode):
    """torch's fused attention uses the default library, which is slower on 1,500 frames."""

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Any = (), options: Any = None
    ) -> Any:
        options = options or {}
        if function is not scaled_dot_product_attention:
            return function(*args, **options)
        (queries,), (keys,), (values,) = args  # each (heads, frames, width), and never masked
        heads = map(_attend, queries * options["scale"], keys, values)
        return torch.stack(list(heads))[None]


def _attend(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    weights = (linear(some, keys).softmax(dim=-1) for some in queries.split(QUERIES_AT_ONCE))
    return torch.cat([linear(some, values.T) for some in weights])
