"""The outputs of a frozen text encoder's lower layers.

Until an encoder is fine-tuned its upper layers serve its pretraining task, and they cost half of
the time.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from transformers import AutoModel, PreTrainedModel

from harness import BenchError, Checkpoint

from .frozen_text import cached_text_batches
from .inference import inference, prepared
from .precision import Precision
from .pretrained import load_pretrained
from .seeding import fixed_seed
from .text import text_config, unpadded_batch


def text_layers(
    texts: Sequence[str],
    checkpoint: Checkpoint,
    depth: int,
    max_length: int,
    device: str,
    precision: Precision = "float32",
) -> np.ndarray:
    """(texts, 1 + `depth`, width): the mean word vector of the embeddings, and of each layer."""
    if depth > (available := text_config(checkpoint).num_hidden_layers):
        raise BenchError(f"{checkpoint} has {available} layers: set depth={available} or less.")
    options = {"depth": depth, "device": device, "precision": precision}
    means = cached_text_batches(text_layer_means, texts, checkpoint, max_length, **options)
    return np.stack(list(means))


def text_layer_means(
    texts: Sequence[str],
    checkpoint: Checkpoint,
    depth: int,
    max_length: int,
    device: str,
    precision: Precision,
) -> np.ndarray:
    encoder = _encoder(checkpoint, depth, device, precision)
    tokens = unpadded_batch(texts, checkpoint, max_length, device)
    with inference(encoder, device, precision):
        layers = encoder(tokens, output_hidden_states=True).hidden_states
    return torch.stack([layer.float().mean(dim=1) for layer in layers], dim=1).cpu().numpy()


@lru_cache(maxsize=1)
@fixed_seed()
def _encoder(
    checkpoint: Checkpoint, depth: int, device: str, precision: Precision
) -> PreTrainedModel:
    if checkpoint.scheme == "random":
        encoder = AutoModel.from_config(text_config(checkpoint))
    else:
        encoder = load_pretrained(AutoModel, checkpoint, num_hidden_layers=depth)
    return prepared(encoder, device, precision)
