"""A speech encoder to fine-tune: a frozen front end, whose frames are cached, and a transformer.

The front end is the convolutions of wav2vec 2.0 and its kind, or the spectrogram that Whisper and
w2v-BERT read. `random:wav2vec2` and `random:whisper` are tiny untrained encoders.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import FEATURE_EXTRACTOR_MAPPING, AutoConfig, AutoFeatureExtractor, AutoModel

from harness import Audio, BenchError, Checkpoint, cached_features

from . import speech, whisper_layers
from .audio_windows import equal_windows
from .pretrained import load_pretrained
from .seeding import fixed_seed


class SpeechEncoder(nn.Module):
    """Maps one window's frames, (length, features), to its states, (steps, `width`)."""

    parameter_group = "pretrained"

    def __init__(self, checkpoint: Checkpoint, layers: int | None = None) -> None:
        super().__init__()
        self.model = _model(checkpoint, layers)
        self.width: int = self.model.config.hidden_size
        self.has_convolutions = hasattr(self.model, "feature_extractor")
        if self.has_convolutions:
            self.model.feature_extractor = nn.Identity()
        self.train()

    def forward(self, frames: Tensor) -> Tensor:
        if self.model.config.model_type == "whisper":
            *_, (states, _) = whisper_layers.layer_outputs(self.model, [frames.T])
            return self.model.layer_norm(states[0])
        return self.model((frames.T if self.has_convolutions else frames)[None]).last_hidden_state[
            0
        ]


def window_frames(
    audio: Audio, checkpoint: Checkpoint, seconds: float, device: str
) -> Sequence[np.ndarray]:
    """The frames of each of a recording's equal windows. They are on disk until they are used."""
    rate = _extractor(checkpoint).sampling_rate
    windows = equal_windows(audio, rate, round(seconds * rate))
    return cached_features(speech_frames, windows, checkpoint=checkpoint, device=device)


@torch.no_grad()
def speech_frames(waveform: np.ndarray, checkpoint: Checkpoint, device: str) -> np.ndarray:
    """(length, features)"""
    extractor = _extractor(checkpoint)
    options = {"sampling_rate": extractor.sampling_rate, "padding": "longest"}
    values = extractor(waveform, return_tensors="pt", **options)[extractor.model_input_names[0]]
    if values.ndim == 2:  # still a waveform
        return _convolutions(checkpoint, device)(values.to(device))[0].T.cpu().numpy()
    return (values[0].T if _config(checkpoint).model_type == "whisper" else values[0]).numpy()


@lru_cache(maxsize=1)
@fixed_seed()
def _convolutions(checkpoint: Checkpoint, device: str) -> nn.Module:
    return _model(checkpoint, layers=1).feature_extractor.eval().to(device)


@lru_cache(maxsize=1)
def _extractor(checkpoint: Checkpoint) -> Any:
    config = _config(checkpoint)
    if checkpoint.scheme == "random":
        return FEATURE_EXTRACTOR_MAPPING[type(config)]()
    try:
        return AutoFeatureExtractor.from_pretrained(
            checkpoint.location, revision=checkpoint.revision
        )
    except (OSError, ValueError) as error:
        raise BenchError(
            f"{checkpoint} is no speech encoder, or lacks its preprocessor_config.json."
        ) from error


def _config(checkpoint: Checkpoint) -> Any:
    if checkpoint.scheme == "random":
        kind = whisper_layers if checkpoint.name == "whisper" else speech
        return AutoConfig.for_model(checkpoint.name, **kind.RANDOM_SIZES)
    return AutoConfig.from_pretrained(checkpoint.location, revision=checkpoint.revision)


def _model(checkpoint: Checkpoint, layers: int | None) -> Any:
    config = _config(checkpoint)
    if layers and layers > config.num_hidden_layers:
        raise BenchError(f"{checkpoint} has {config.num_hidden_layers} layers, not {layers}.")
    config.num_hidden_layers = layers or config.num_hidden_layers
    # Masking needs a mask vector, which fine-tuned checkpoints leave out.
    config.mask_time_prob = config.mask_feature_prob = 0.0
    if checkpoint.scheme == "random":
        model = AutoModel.from_config(config)
    else:
        model = load_pretrained(AutoModel, checkpoint, config=config)
    return model.encoder if config.is_encoder_decoder else model
