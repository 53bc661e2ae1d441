"""The output of each layer of Whisper's frozen encoder.

`random:whisper` is a tiny untrained one, which needs no network.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch.nn.functional import gelu
from transformers import AutoConfig, AutoModel, WhisperFeatureExtractor

from harness import Audio, BenchError, Checkpoint, cached_features

from .audio_windows import equal_windows
from .pretrained import load_pretrained
from .seeding import fixed_seed

RANDOM_SIZES = {
    "d_model": 16,
    **{
        f"{part}_{name}": size
        for part in ("encoder", "decoder")
        for name, size in {"layers": 2, "attention_heads": 2, "ffn_dim": 16}.items()
    },
}


def whisper_layers(recordings: Iterable[Audio], checkpoint: Checkpoint, device: str) -> np.ndarray:
    """(recordings, layers, width): each layer's output, averaged over time."""
    options = {"checkpoint": checkpoint, "device": device}
    return np.stack(list(cached_features(whisper_layer_means, recordings, **options)))


@torch.no_grad()
def whisper_layer_means(audio: Audio, checkpoint: Checkpoint, device: str) -> np.ndarray:
    extractor, encoder = _encoder(checkpoint, device)
    rate = extractor.sampling_rate
    means = []
    for window in equal_windows(audio, rate, extractor.n_samples):
        mel = extractor(window, sampling_rate=rate, padding="longest", return_tensors="pt")
        states = layer_outputs(encoder, mel.input_features.to(device))
        means.append(torch.cat(list(states)).mean(dim=1))
    return torch.stack(means).mean(dim=0).cpu().numpy()


def layer_outputs(encoder: Any, mel: torch.Tensor) -> Iterator[torch.Tensor]:
    """Replaces the encoder's `forward`, which needs every input padded to 30 s."""
    state = gelu(encoder.conv2(gelu(encoder.conv1(mel)))).transpose(1, 2)
    state = state + encoder.embed_positions.weight[: state.shape[1]]
    for layer in encoder.layers:
        state = layer(state, None)
        yield state


@lru_cache(maxsize=1)
@fixed_seed()
def _encoder(checkpoint: Checkpoint, device: str) -> tuple[Any, Any]:
    if checkpoint.scheme == "random":
        model = AutoModel.from_config(AutoConfig.for_model(checkpoint.name, **RANDOM_SIZES))
    else:
        model = load_pretrained(AutoModel, checkpoint)
    if model.config.model_type != "whisper":
        raise BenchError(f"{checkpoint} is no Whisper checkpoint.")
    return WhisperFeatureExtractor(model.config.num_mel_bins), model.encoder.eval().to(device)
