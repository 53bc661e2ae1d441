"""The outputs of a frozen text encoder, computed once and cached."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from harness import Checkpoint, Padded, cached_features

from .seeding import fixed_seed
from .text import TextEncoder, batch_of_one, text_config, tokenize
from .text_params import TextEncoderParams

Pooling = Literal["mean", "summary"]


class PrecomputedText(nn.Module):
    """Replaces a frozen `TextEncoder` in a network: its input is already the cached output."""

    parameter_group = "pretrained"

    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__()
        self.width: int = text_config(checkpoint).hidden_size

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        return words

    def summary(self, words: Tensor, mask: Tensor) -> Tensor:
        """For a column made with the pooling "summary"."""
        return words[:, 0]

    summarise = summary


@dataclass(frozen=True)
class TextBackbone:
    """A column and the module that reads it, which together give `TextEncoder`'s output."""

    params: TextEncoderParams
    device: str

    def column(self, texts: Sequence[str], pooling: Pooling | None = None) -> Padded:
        """Token ids or, if the encoder is frozen, its cached outputs, pooled by `pooling`."""
        encoder = self.params.text_encoder, self.params.max_length
        if not self.params.freeze_text_encoder:
            return tokenize(texts, *encoder)
        if pooling:
            return Padded(list(text_vectors(texts, *encoder, self.device, pooling)[:, None]))
        return word_vectors(texts, *encoder, self.device)

    def encoder(self) -> TextEncoder | PrecomputedText:
        kind = PrecomputedText if self.params.freeze_text_encoder else TextEncoder
        return kind(self.params.text_encoder)


def word_vectors(
    texts: Sequence[str], checkpoint: Checkpoint, max_length: int, device: str
) -> Padded:
    """Each text's word vectors, (length, width)."""
    options = {"checkpoint": checkpoint, "max_length": max_length, "device": device}
    return Padded(cached_features(encoded_text, texts, **options, pooling=None))


def text_vectors(
    texts: Sequence[str], checkpoint: Checkpoint, max_length: int, device: str, pooling: Pooling
) -> np.ndarray:
    """One vector for each text, from a frozen encoder. The vectors are cached on disk.

    Parameters
    ----------
    texts : sequence of str
    checkpoint : Checkpoint
        A transformers model on the Hub or in a folder. `random:bert` is a tiny untrained one.
    max_length : int
        The most tokens of a text, including the special tokens. The rest is cut off.
    device : str
        The torch device, usually `self.context.device`.
    pooling : {"mean", "summary"}
        The mean of the token vectors, or the vector of [CLS].

    Returns
    -------
    ndarray of shape (texts, width)

    Examples
    --------
    >>> from harness import Checkpoint
    >>> text_vectors(["a sunny day", "rain"], Checkpoint("random:bert"), 128, "cpu", "mean").shape
    (2, 32)
    """
    options = {"checkpoint": checkpoint, "max_length": max_length, "device": device}
    return np.stack(list(cached_features(encoded_text, texts, **options, pooling=pooling)))


@torch.no_grad()
def encoded_text(
    text: str, checkpoint: Checkpoint, max_length: int, device: str, pooling: Pooling | None
) -> np.ndarray:
    encoder = frozen_encoder(checkpoint, device)
    tokens = batch_of_one(text, checkpoint, max_length, device)
    mask = torch.ones_like(tokens, dtype=torch.bool)
    poolings: dict[Pooling | None, Callable[[Tensor], Tensor]] = {
        None: lambda words: words,
        "mean": lambda words: words.mean(dim=1),
        "summary": lambda words: encoder.summary(words, mask),
    }
    return poolings[pooling](encoder(tokens, mask))[0].cpu().numpy()


@lru_cache(maxsize=1)
@fixed_seed()
def frozen_encoder(checkpoint: Checkpoint, device: str) -> TextEncoder:
    return TextEncoder(checkpoint, frozen=True).to(device)
