"""The outputs of a frozen text encoder, computed once and cached."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor, nn

from harness import Checkpoint, Padded, cached_batches

from .inference import inference, prepared
from .precision import Precision
from .seeding import fixed_seed
from .text import TextEncoder, text_config, token_counts, tokenize, unpadded_batch
from .text_params import TextEncoderParams

Pooling = Literal["mean", "summary"]
BATCH_TOKENS = 2048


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
    options = {"device": device, "pooling": None, "precision": "float32"}
    return Padded(cached_text_batches(encoded_text, texts, checkpoint, max_length, **options))


def text_vectors(
    texts: Sequence[str],
    checkpoint: Checkpoint,
    max_length: int,
    device: str,
    pooling: Pooling,
    precision: Precision = "float32",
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
    precision : {"float32", "bfloat16"}
        The precision of the encoder's products. The vectors are float32 either way.

    Returns
    -------
    ndarray of shape (texts, width)

    Examples
    --------
    >>> from harness import Checkpoint
    >>> text_vectors(["a sunny day", "rain"], Checkpoint("random:bert"), 128, "cpu", "mean").shape
    (2, 32)
    """
    options = {"device": device, "pooling": pooling, "precision": precision}
    vectors = cached_text_batches(encoded_text, texts, checkpoint, max_length, **options)
    return np.stack(list(vectors))


def cached_text_batches(
    function: Callable[..., np.ndarray],
    texts: Sequence[str],
    checkpoint: Checkpoint,
    max_length: int,
    **options: Any,
) -> Sequence[np.ndarray]:
    """`function` gets texts of equally many tokens, so no architecture ever reads padding."""
    counts = partial(token_counts, checkpoint=checkpoint, max_length=max_length)
    options |= {"checkpoint": checkpoint, "max_length": max_length}
    return cached_batches(function, texts, counts, BATCH_TOKENS, **options)


def encoded_text(
    texts: Sequence[str],
    checkpoint: Checkpoint,
    max_length: int,
    device: str,
    pooling: Pooling | None,
    precision: Precision,
) -> np.ndarray:
    encoder = frozen_encoder(checkpoint, device, precision)
    tokens = unpadded_batch(texts, checkpoint, max_length, device)
    mask = torch.ones_like(tokens, dtype=torch.bool)
    with inference(encoder, device, precision):
        output = (encoder.summarise if pooling == "summary" else encoder)(tokens, mask).float()
    return (output.mean(dim=1) if pooling == "mean" else output).cpu().numpy()


@lru_cache(maxsize=1)
@fixed_seed()
def frozen_encoder(
    checkpoint: Checkpoint, device: str, precision: Precision = "float32"
) -> TextEncoder:
    return prepared(TextEncoder(checkpoint, frozen=True), device, precision)
