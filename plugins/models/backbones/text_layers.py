"""The outputs of a frozen text encoder's lower layers.

Until an encoder is fine-tuned its upper layers serve its pretraining task, and they cost half of
the time.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from transformers import AutoModel, PreTrainedModel

from harness import BenchError, Checkpoint, cached_features

from .pretrained import load_pretrained
from .seeding import fixed_seed
from .text import batch_of_one, text_config


def text_layers(
    texts: Sequence[str], checkpoint: Checkpoint, depth: int, max_length: int, device: str
) -> np.ndarray:
    """(texts, 1 + `depth`, width): the mean word vector of the embeddings, and of each layer."""
    if depth > (available := text_config(checkpoint).num_hidden_layers):
        raise BenchError(f"{checkpoint} has {available} layers: set depth={available} or less.")
    options = {"checkpoint": checkpoint, "depth": depth, "max_length": max_length, "device": device}
    return np.stack(list(cached_features(text_layer_means, texts, **options)))


@torch.no_grad()
def text_layer_means(
    text: str, checkpoint: Checkpoint, depth: int, max_length: int, device: str
) -> np.ndarray:
    tokens = batch_of_one(text, checkpoint, max_length, device)
    states = _encoder(checkpoint, depth, device)(tokens, output_hidden_states=True)
    return torch.cat(states.hidden_states).mean(dim=1).cpu().numpy()


@lru_cache(maxsize=1)
@fixed_seed()
def _encoder(checkpoint: Checkpoint, depth: int, device: str) -> PreTrainedModel:
    if checkpoint.scheme == "random":
        encoder = AutoModel.from_config(text_config(checkpoint))
    else:
        encoder = load_pretrained(AutoModel, checkpoint, num_hidden_layers=depth)
    return encoder.eval().to(device)
