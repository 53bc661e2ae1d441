"""The output of each layer of Whisper's frozen encoder.

`random:whisper` is a tiny untrained one, which needs no network.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import gelu
from transformers import AutoConfig, AutoModel, WhisperFeatureExtractor

from harness import Audio, BenchError, Checkpoint, cached_batches

from .audio_windows import BATCH_TENTHS, mean_over_windows, tenths
from .inference import inference, mean_over_time, padded, prepared
from .precision import Precision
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


def whisper_layers(
    recordings: Iterable[Audio],
    checkpoint: Checkpoint,
    device: str,
    precision: Precision = "float32",
    trim_db: float | None = None,
) -> np.ndarray:
    """(recordings, layers, width): each layer's output, averaged over time."""
    options = {"checkpoint": checkpoint, "device": device, "precision": precision}
    means = cached_batches(
        whisper_layer_means, recordings, tenths, BATCH_TENTHS, trim_db=trim_db, **options
    )
    return np.stack(list(means))


def whisper_layer_means(
    recordings: Sequence[Audio],
    checkpoint: Checkpoint,
    device: str,
    precision: Precision,
    trim_db: float | None,
) -> list[np.ndarray]:
    extractor, encoder = _encoder(checkpoint, device, precision)
    rate = extractor.sampling_rate
    options = {"sampling_rate": rate, "padding": "longest", "return_tensors": "pt"}

    def encode(windows: list[np.ndarray]) -> Tensor:
        mels = [extractor(window, **options).input_features[0].to(device) for window in windows]
        with inference(encoder, device, precision):
            means = [mean_over_time(*output) for output in layer_outputs(encoder, mels)]
        return torch.stack(means, dim=1)

    return mean_over_windows(encode, recordings, rate, extractor.n_samples, trim_db)


def layer_outputs(encoder: Any, mels: Iterable[Tensor]) -> Iterator[tuple[Tensor, Tensor]]:
    """Each layer's states and their mask. The encoder's `forward` needs inputs padded to 30 s."""
    state, mask = padded([gelu(encoder.conv2(gelu(encoder.conv1(mel)))).T for mel in mels])
    state = state + encoder.embed_positions.weight[: state.shape[1]]
    ignored = None if mask.all() else torch.where(mask, 0, -torch.inf)[:, None, None]
    for layer in encoder.layers:
        state = layer(state, ignored)
        yield state, mask


@lru_cache(maxsize=1)
@fixed_seed()
def _encoder(checkpoint: Checkpoint, device: str, precision: Precision) -> tuple[Any, Any]:
    if checkpoint.scheme == "random":
        model = AutoModel.from_config(AutoConfig.for_model(checkpoint.name, **RANDOM_SIZES))
    else:
        model = load_pretrained(AutoModel, checkpoint)
    if model.config.model_type != "whisper":
        raise BenchError(f"{checkpoint} is no Whisper checkpoint.")
    extractor = WhisperFeatureExtractor(model.config.num_mel_bins)
    return extractor, prepared(model.encoder, device, precision)
