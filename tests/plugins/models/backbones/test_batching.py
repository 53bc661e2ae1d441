"""In a batch, a frozen encoder gives a sample what it gives it alone."""

import numpy as np
import pytest
import soundfile
import torch
from transformers import AutoConfig, AutoModel, Wav2Vec2FeatureExtractor

from harness import Checkpoint, read_audio
from harness.models.training.recipe import precision_of
from harness.registry import built_in
from harness.runner.parameters import describe
from harness_plugins.models.backbones import padding, speech
from harness_plugins.models.backbones.frozen_text import text_vectors
from harness_plugins.models.backbones.text import TextEncoder
from harness_plugins.models.backbones.text_layers import text_layers
from harness_plugins.models.backbones.whisper_layers import whisper_layers

TOLERANCE = 1e-5  # of the largest feature
TEXTS = ["one two three", "four", "five six seven", "eight"]
BERT = Checkpoint("random:bert")
FEATURES = {
    "text_probe": lambda texts, *how: text_vectors(texts, BERT, 64, "cpu", "mean", *how),
    "roberta_probe": lambda texts, *how: text_layers(texts, BERT, 1, 64, "cpu", *how),
    "speech_probe": lambda clips, *how: speech.speech_vectors(
        clips, Checkpoint("random:wav2vec2"), "cpu", *how
    ),
    "whisper_probe": lambda clips, *how: whisper_layers(
        clips, Checkpoint("random:whisper"), "cpu", *how
    ),
}


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """The first three share a batch, though their frames differ in number."""
    folder, random = tmp_path_factory.mktemp("clips"), np.random.default_rng(0)
    for count in (6401, 7200, 8000, 12_000):
        soundfile.write(folder / f"{count:05}.wav", random.uniform(-0.5, 0.5, count), 16_000)
    return [read_audio(path) for path in sorted(folder.iterdir())]


def test_trimmed_a_clips_features_depend_on_neither_its_silences_nor_its_level(tmp_path):
    sound = np.random.default_rng(0).uniform(-0.5, 0.5, 8000)
    for name, clip in {"a": np.pad(sound, 3200), "b": np.pad(sound / 20, (16_000, 8000))}.items():
        soundfile.write(tmp_path / f"{name}.wav", clip, 16_000, "FLOAT")
    clips = [read_audio(path) for path in sorted(tmp_path.iterdir())]
    assert distance(*FEATURES["whisper_probe"](clips, "float32", 30)) < 1e-4
    assert distance(*FEATURES["whisper_probe"](clips)) > 1e-2


def distance(found, expected):
    return abs(found - expected).max() / abs(expected).max()


@pytest.mark.parametrize("model", FEATURES)
def test_batch_mates_change_only_the_rounding(model, clips, monkeypatch, tmp_path):
    values = TEXTS if "text" in built_in().models[model].inputs else clips
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path / "together"))
    together = FEATURES[model](values)
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path / "alone"))
    alone = np.concatenate([FEATURES[model]([value]) for value in values])
    assert distance(together, alone) < TOLERANCE


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("wav2vec2", {}),
        ("wav2vec2", {"do_stable_layer_norm": True, "feat_extract_norm": "layer"}),
        ("hubert", {}),
        ("wavlm", {}),
        ("data2vec-audio", {}),
    ],
)
def test_speech_vectors_are_those_of_the_encoders_own_forward_pass(kind, settings, clips, tmp_path):
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, **speech.RANDOM_SIZES, **settings, initializer_range=0.5)
    model, extractor = AutoModel.from_config(config).eval(), Wav2Vec2FeatureExtractor()
    model.save_pretrained(tmp_path)
    extractor.save_pretrained(tmp_path)

    vectors = speech.speech_vectors(clips, Checkpoint(str(tmp_path)).pinned(), "cpu")

    for clip, vector in zip(clips, vectors, strict=True):
        values = extractor(clip.load(16_000), sampling_rate=16_000, return_tensors="pt")
        layers = model(values.input_values, output_hidden_states=True).hidden_states
        assert distance(vector, torch.cat(layers).mean(dim=(0, 1)).detach().numpy()) < TOLERANCE


@pytest.mark.parametrize("model", FEATURES)
def test_bfloat16_is_a_named_choice_with_features_of_its_own(model, clips):
    spec = built_in().models[model]
    values = TEXTS if "text" in spec.inputs else clips
    half = FEATURES[model](values, "bfloat16")
    assert half.dtype == np.float32
    assert 0 < distance(half, FEATURES[model](values)) < 0.05

    chosen = spec.resolve(overrides={"precision": "bfloat16"})
    assert describe(chosen) == describe(spec.resolve()) | {"precision": "bfloat16"}
    assert "precision" not in describe(spec.resolve())
    assert precision_of(chosen) == "bfloat16"


@pytest.mark.parametrize("method", ["forward", "summarise"])
def test_skipping_the_padding_keeps_outputs_gradients_and_dropout(method, monkeypatch):
    encoder, rows = TextEncoder(BERT), []
    tokens = torch.arange(3, 27).view(3, 8)
    mask = torch.arange(8) < torch.tensor([[8], [3], [5]])
    query = encoder.model.encoder.layer[0].attention.self.query
    query.register_forward_hook(lambda _, inputs, output: rows.append(inputs[0][..., 0].numel()))

    def results():
        torch.manual_seed(0)
        output = getattr(encoder, method)(tokens, mask)
        output = output[mask] if method == "forward" else output
        return output, torch.autograd.grad(output.sin().sum(), list(encoder.parameters()))

    expected = results()
    monkeypatch.setattr(padding, "LEAST_WIDTH", 32)
    torch.testing.assert_close(results(), expected)
    assert rows == [24, 16]
