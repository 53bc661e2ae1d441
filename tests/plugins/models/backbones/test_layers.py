import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel

from harness import BenchError, Checkpoint
from harness_plugins.models.backbones.frozen_text import text_vectors
from harness_plugins.models.backbones.text_layers import text_layers
from harness_plugins.models.backbones.text_params import SMALL_BERT
from harness_plugins.models.backbones.whisper_layers import RANDOM_SIZES, layer_outputs

TEXTS = ["A first made-up text.", "And another."]


def test_whispers_layers_are_those_of_its_own_forward_pass():
    config = AutoConfig.for_model("whisper", **RANDOM_SIZES, max_source_positions=20)
    encoder = AutoModel.from_config(config).encoder.eval()
    mel = torch.randn(1, config.num_mel_bins, 40)
    *_, (last, _) = layer_outputs(encoder, mel)
    assert torch.allclose(encoder.layer_norm(last), encoder(mel).last_hidden_state, atol=1e-6)


def test_the_lower_layers_are_those_of_the_whole_encoder():
    checkpoint = SMALL_BERT.pinned()
    lower, whole = (text_layers(TEXTS, checkpoint, depth, 64, "cpu") for depth in (1, 2))
    assert lower.shape == (2, 2, 128)
    assert np.allclose(lower, whole[:, :2], atol=1e-6)
    assert np.allclose(whole[:, 2], text_vectors(TEXTS, checkpoint, 64, "cpu", "mean"), atol=1e-5)


def test_more_layers_than_the_encoder_has_are_refused():
    with pytest.raises(BenchError, match="set depth=1 or less"):
        text_layers(TEXTS, Checkpoint("random:bert"), 2, 64, "cpu")
