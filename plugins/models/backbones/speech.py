"""Frozen speech encoders of the wav2vec 2.0 kind, such as HuBERT and WavLM.

`random:wav2vec2` is a tiny untrained one, which needs no network.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoFeatureExtractor, AutoModel, Wav2Vec2FeatureExtractor

from harness import Audio, BenchError, Checkpoint, cached_batches

from .audio_windows import BATCH_TENTHS, mean_over_windows, tenths
from .inference import inference, mean_over_time, padded, prepared
from .precision import Precision
from .pretrained import load_pretrained
from .seeding import fixed_seed

WINDOW_SECONDS = 20  # attention's memory grows with the square of this
# Their transformers ignore masked frames. Others, such as data2vec's, convolve over them.
MASKING = ("wav2vec2", "hubert", "wavlm")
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


def speech_vectors(
    recordings: Iterable[Audio],
    checkpoint: Checkpoint,
    device: str,
    precision: Precision = "float32",
) -> np.ndarray:
    """One vector for each recording: a frozen encoder's states, averaged over time and layers.

    The vectors are cached on disk.

    Parameters
    ----------
    recordings : iterable of Audio
    checkpoint : Checkpoint
        A model that reads waveforms, such as wav2vec 2.0, HuBERT or WavLM.
    device : str
        The torch device, usually `self.context.device`.
    precision : {"float32", "bfloat16"}
        The precision of the encoder's products. The vectors are float32 either way.

    Returns
    -------
    ndarray of shape (recordings, width)

    Examples
    --------
    >>> def features(self, inputs):  # of an EstimatorModel
    ...     return speech_vectors(inputs.audio, self.params.encoder, self.context.device)
    """
    options = {"checkpoint": checkpoint, "device": device, "precision": precision}
    vectors = cached_batches(encoded_speech, recordings, tenths, BATCH_TENTHS, **options)
    return np.stack(list(vectors))


def encoded_speech(
    recordings: Sequence[Audio], checkpoint: Checkpoint, device: str, precision: Precision
) -> list[np.ndarray]:
    extractor, encoder = _encoder(checkpoint, device, precision)
    rate = extractor.sampling_rate

    def encode(windows: list[np.ndarray]) -> Tensor:
        inputs = [extractor(window, sampling_rate=rate, return_tensors="pt") for window in windows]
        with inference(encoder, device, precision):
            return encoder([each.input_values[0].to(device) for each in inputs])

    return mean_over_windows(encode, recordings, rate, WINDOW_SECONDS * rate)


class MeanState(nn.Module):
    """Maps waveforms of any lengths to their states' means over time and layers, (batch, width).

    The convolutions read each waveform alone, as their group norm would count the padding.
    """

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.convolutions, model.feature_extractor = model.feature_extractor, nn.Identity()
        self.model = model
        shifts_padding = getattr(model.config, "conv_pos_batch_norm", False)
        self.may_pad = model.config.model_type in MASKING and not shifts_padding

    def forward(self, waveforms: list[Tensor]) -> Tensor:
        if len(waveforms) > 1 and not self.may_pad:
            return torch.cat([self([waveform]) for waveform in waveforms])
        frames, mask = padded([self.convolutions(waveform[None])[0].T for waveform in waveforms])
        sample_mask = None if mask.all() else padded(waveforms)[1].long()
        layers = self.model(frames.mT, sample_mask, output_hidden_states=True).hidden_states
        if sample_mask is None:  # SEW's layers have fewer frames than its convolutions
            return torch.stack([layer.float().mean(dim=1) for layer in layers]).mean(dim=0)
        return torch.stack([mean_over_time(layer, mask) for layer in layers]).mean(dim=0)


@lru_cache(maxsize=1)
@fixed_seed()
def _encoder(checkpoint: Checkpoint, device: str, precision: Precision) -> tuple[Any, MeanState]:
    extractor, model = _load(checkpoint)
    return extractor, prepared(MeanState(model), device, precision)


def _load(checkpoint: Checkpoint) -> tuple[Any, Any]:
    if checkpoint.scheme == "random":
        config = AutoConfig.for_model(checkpoint.name, **RANDOM_SIZES)
        return Wav2Vec2FeatureExtractor(), AutoModel.from_config(config)
    extractor = AutoFeatureExtractor.from_pretrained(
        checkpoint.location, revision=checkpoint.revision
    )
    if not isinstance(extractor, Wav2Vec2FeatureExtractor):
        raise BenchError(f"{checkpoint} does not read waveforms, as wav2vec 2.0 and its kind do.")
    # Without masking there is no mask vector, which fine-tuned checkpoints leave out.
    model = load_pretrained(AutoModel, checkpoint, mask_time_prob=0.0, mask_feature_prob=0.0)
    return extractor, model
