"""Frozen speech encoders of the wav2vec 2.0 kind, such as HuBERT and WavLM.

`random:wav2vec2` is a tiny untrained one, which needs no network.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from transformers import AutoConfig, AutoFeatureExtractor, AutoModel, Wav2Vec2FeatureExtractor

from harness import Audio, BenchError, Checkpoint, cached_features

from .audio_windows import equal_windows
from .pretrained import load_pretrained
from .seeding import fixed_seed

WINDOW_SECONDS = 20  # attention's memory grows with the square of this
RANDOM_SIZES = {
    "conv_dim": (8, 8),
    "conv_kernel": (40, 16),
    "conv_stride": (40, 16),
    "hidden_size": 16,
    "intermediate_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "num_conv_pos_embeddings": 4,
    "num_conv_pos_embedding_groups": 2,
}


def speech_vectors(recordings: Iterable[Audio], checkpoint: Checkpoint, device: str) -> np.ndarray:
    """One vector for each recording: a frozen encoder's states, averaged over time and layers.

    The vectors are cached on disk.

    Parameters
    ----------
    recordings : iterable of Audio
    checkpoint : Checkpoint
        A model that reads waveforms, such as wav2vec 2.0, HuBERT or WavLM.
    device : str
        The torch device, usually `self.context.device`.

    Returns
    -------
    ndarray of shape (recordings, width)

    Examples
    --------
    >>> def features(self, inputs):  # of an EstimatorModel
    ...     return speech_vectors(inputs.audio, self.params.encoder, self.context.device)
    """
    vectors = cached_features(encoded_speech, recordings, checkpoint=checkpoint, device=device)
    return np.stack(list(vectors))


@torch.no_grad()
def encoded_speech(audio: Audio, checkpoint: Checkpoint, device: str) -> np.ndarray:
    extractor, encoder = _encoder(checkpoint, device)
    rate = extractor.sampling_rate
    means = []
    for window in equal_windows(audio, rate, WINDOW_SECONDS * rate):
        values = extractor(window, sampling_rate=rate, return_tensors="pt").input_values
        layers = encoder(values.to(device), output_hidden_states=True).hidden_states
        means.append(torch.cat(layers).mean(dim=(0, 1)))
    return torch.stack(means).mean(dim=0).cpu().numpy()


@lru_cache(maxsize=1)
@fixed_seed()
def _encoder(checkpoint: Checkpoint, device: str) -> tuple[Any, Any]:
    if checkpoint.scheme == "random":
        config = AutoConfig.for_model(checkpoint.name, **RANDOM_SIZES)
        return Wav2Vec2FeatureExtractor(), AutoModel.from_config(config).eval().to(device)
    extractor = AutoFeatureExtractor.from_pretrained(
        checkpoint.location, revision=checkpoint.revision
    )
    if not isinstance(extractor, Wav2Vec2FeatureExtractor):
        raise BenchError(f"{checkpoint} does not read waveforms, as wav2vec 2.0 and its kind do.")
    # Without masking there is no mask vector, which fine-tuned checkpoints leave out.
    encoder = load_pretrained(AutoModel, checkpoint, mask_time_prob=0.0, mask_feature_prob=0.0)
    return extractor, encoder.eval().to(device)
