"""The presets of Ilias 2024, sections 6.3 and 10.3."""

from dataclasses import replace

import numpy as np
import pytest
import timm
import torch
import torchvision
from transformers import ViTConfig, ViTModel

from harness import BenchError, Signal
from harness.registry import installed
from harness.testing import Trial
from harness_plugins.models.backbones import image_networks as networks
from harness_plugins.models.transfer import image_classifier

MODELS = installed().models

# The width that the new layer reads, and the published count of weights in millions, with the
# ImageNet layer that it replaces.
SIZES = {
    "googlenet_logmel": (1024, 6.6),
    "resnet50_logmel": (2048, 25.6),
    "wide_resnet50_logmel": (2048, 68.9),
    "alexnet_logmel": (4096, 61.1),
    "squeezenet_logmel": (512, 1.25),
    "densenet201_logmel": (1920, 20.0),
    "mobilenet_v2_logmel": (1280, 3.5),
    "mnasnet_logmel": (1280, 4.4),
    "resnext50_logmel": (2048, 25.0),
    "vgg16_logmel": (4096, 138.4),
    "efficientnet_b2_logmel": (1408, 9.1),
    "vit_logmel": (768, 86.6),
    "resnet18_stft": (512, 11.7),
    "squeezenet_stft": (512, 1.235),
    "efficientnet_b7_stft": (2560, 66.3),
}


def from_configuration(checkpoint):
    if checkpoint.scheme == "torchvision":
        as_pretrained = {"googlenet": {"aux_logits": False, "init_weights": False}}
        model = torchvision.models.get_model(
            checkpoint.name, **as_pretrained.get(checkpoint.name, {})
        )
        weights = torchvision.models.get_model_weights(checkpoint.name)["IMAGENET1K_V1"]
        return networks.TorchvisionNetwork(model, weights.transforms())
    if checkpoint.name.startswith("timm/"):
        return networks.TimmNetwork(timm.create_model(checkpoint.name.removeprefix("timm/")))
    return networks.TransformersNetwork(ViTModel(ViTConfig()))


@pytest.mark.slow
@pytest.mark.parametrize("name", SIZES)
def test_each_architecture_is_built_at_its_published_size(name, monkeypatch):
    monkeypatch.setattr("harness_plugins.models.backbones.image.load_network", from_configuration)
    model = Trial(MODELS[name]).new_model()
    model.params = MODELS[name].resolve()
    network = model.build({})
    width, millions = SIZES[name]

    weights = sum(weight.numel() for weight in network.encoder.parameters()) + 1000 * (width + 1)
    assert weights / 1e6 == pytest.approx(millions, rel=0.005)
    assert network.output.in_features == width
    output = network(torch.rand(1, 3, 224, 224))
    assert output.shape == (1, 2)
    output.sum().backward()
    assert [name for name, weight in network.named_parameters() if weight.grad is None] == []


def test_those_sizes_cover_every_preset():
    specs = image_classifier.bench_models()

    assert len(specs) == 2 * 12 + 9
    assert {spec.resolve().image_encoder for spec in specs} == {
        MODELS[name].resolve().image_encoder for name in SIZES
    }


@pytest.mark.parametrize("name", ["resnet18", "resnet50", "wide_resnet50_2", "resnext50_32x4d"])
def test_timm_lists_torchvisions_first_weights_under_the_tag_that_the_presets_name(name):
    first = torchvision.models.get_model_weights(name)["IMAGENET1K_V1"]

    assert timm.get_pretrained_cfg(f"{name}.tv_in1k").url == first.url


def test_the_cpu_profile_keeps_the_backbone_and_freezes_it():
    for spec in image_classifier.bench_models():
        paper, cpu = spec.resolve(), spec.resolve(profile="cpu")

        assert cpu.image_encoder == paper.image_encoder
        assert (paper.freeze_image_encoder, cpu.freeze_image_encoder) == (False, True)


def test_the_recipes_and_images_are_those_of_the_thesis():
    logmel, mfcc, stft = (MODELS[f"vgg16_{kind}"].resolve() for kind in ("logmel", "mfcc", "stft"))

    for params in (logmel, mfcc, stft):
        assert (params.optimizer, params.lr, params.image_size) == ("adam", 1e-5, 224)
        assert (params.schedule, params.schedule_epochs) == ("plateau", 3)
    assert (logmel.patience, mfcc.patience, stft.patience) == (6, 6, 8)
    assert (logmel.mel_bands, logmel.mfccs, logmel.hop) == (224, None, 1024)
    assert (mfcc.mfccs, mfcc.hop) == (40, 512)


def test_more_mfccs_than_bands_are_refused():
    with pytest.raises(BenchError, match="20 Mel bands"):
        MODELS["vit_mfcc"].resolve(overrides={"mel_bands": 20})


def test_with_a_frozen_backbone_only_the_new_layer_learns_and_it_repeats_itself():
    trial = Trial(MODELS["resnet18_stft"], freeze_image_encoder=True)

    assert list(trial.fitted.network.state_dict()) == ["output.weight", "output.bias"]
    assert np.array_equal(trial.predict(), trial.predict(model=trial.fit()))


def test_alexnet_has_the_settings_of_section_4_3_on_androids_alone():
    def settings(task):
        p = MODELS["alexnet_logmel"].resolve(task)
        return p.hop, p.lr, p.epochs, p.batch_size, p.schedule, p.patience, p.train_on

    assert settings("androids") == (512, 1e-5, 40, 4, "constant", None, "both")
    assert settings("adress") == (1024, 1e-5, 100, 8, "plateau", 6, "train")


def test_a_rhythm_lies_in_the_same_row_of_the_image_at_any_sampling_rate():
    trial = Trial(MODELS["resnet18_stft"])
    tones = [Signal([np.sin(2 * np.pi * 20 * np.arange(8 * r) / r)], r) for r in (100, 400)]
    examples, model = replace(trial.examples(range(2)), columns={"eeg": tones}), trial.new_model()
    model.prepare(examples)

    rows = [image[0].mean(axis=1).argmax() for image in model.images(examples.inputs)]
    assert rows == [int(32 * 20 / 50)] * 2
