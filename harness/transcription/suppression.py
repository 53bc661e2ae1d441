"""Suppressing the tokens that are no speech, at less cost than transformers does."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor
from transformers import SuppressTokensLogitsProcessor

# Private, but a processor given to `generate` would run after the timestamps', which it affects.
METHOD = "_retrieve_logit_processors"


@contextmanager
def suppressing_by_index(model: Any) -> Iterator[None]:
    """transformers searches the vocabulary at each step, for an eighth of whisper-tiny's time."""

    def processors(*args: Any, **options: Any) -> Any:
        found = getattr(type(model), METHOD)(model, *args, **options)
        for place, processor in enumerate(found or ()):
            if type(processor) is SuppressTokensLogitsProcessor:
                tokens = processor.suppress_tokens
                found[place] = _ByIndex(tokens.tolist(), tokens.device)
        return found

    setattr(model, METHOD, processors)
    try:
        yield
    finally:
        delattr(model, METHOD)


class _ByIndex(SuppressTokensLogitsProcessor):
    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        tokens = self.suppress_tokens
        return scores.index_fill(-1, tokens[tokens < scores.shape[-1]].long(), -torch.inf)
