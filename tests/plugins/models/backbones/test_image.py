from urllib.error import URLError

import numpy as np
import pytest
import timm
import torch
import torchvision
import transformers
from safetensors.torch import load_file, save_file
from timm.models._hub import save_for_hf

from harness import BenchError, Checkpoint, UnavailableError
from harness_plugins.models.backbones import image
from harness_plugins.models.backbones.image import ImageBackbone, ImageEncoder
from harness_plugins.models.backbones.image_networks import RANDOM_TRANSFORMER
from harness_plugins.models.backbones.image_params import ImageEncoderParams

IMAGES = torch.rand(2, 3, 32, 32, generator=torch.Generator().manual_seed(0))
MEAN, DEVIATION = (0.1, 0.2, 0.3), (0.4, 0.5, 0.6)
NORMALISED = torchvision.transforms.Normalize(MEAN, DEVIATION)(IMAGES)


def encode(location, images=IMAGES, **options):
    encoder = ImageEncoder(Checkpoint(str(location)).pinned(), **options).eval()
    output = encoder(images)
    assert output.shape[-1] == encoder.width
    return output


def frozen_backbone(checkpoint, patches=False):
    params = ImageEncoderParams(image_encoder=checkpoint, freeze_image_encoder=True)
    return ImageBackbone(params, patches)


def save_timm(folder, name, **sizes):
    model = timm.create_model(
        name, pretrained_cfg_overlay={"mean": MEAN, "std": DEVIATION}, **sizes
    )
    save_for_hf(model, folder, model_args=sizes, safe_serialization=True)
    return model.eval()


def save_transformers(folder, model):
    model.save_pretrained(folder)
    transformers.ViTImageProcessor(image_mean=MEAN, image_std=DEVIATION).save_pretrained(folder)
    return model.eval()


def save_vit(folder):
    config = transformers.ViTConfig(**RANDOM_TRANSFORMER)
    return save_transformers(folder, transformers.ViTModel(config))


@pytest.fixture
def torch_downloads(tmp_path, monkeypatch):
    """An empty cache for torch, and no network to fill it from."""

    def refuse(*args, **options):
        raise URLError("no network")

    monkeypatch.setattr(torch.hub, "get_dir", lambda: str(tmp_path))
    monkeypatch.setattr(torch.hub, "download_url_to_file", refuse)
    return tmp_path / "checkpoints"


def test_a_timm_cnn_gives_what_its_imagenet_layer_reads(tmp_path):
    model = save_timm(tmp_path, "test_resnet")

    torch.testing.assert_close(model.fc(encode(tmp_path)), model(NORMALISED))


def test_a_timm_vit_gives_its_class_token_or_its_sequence(tmp_path):
    model = save_timm(tmp_path, "test_vit", img_size=32)

    torch.testing.assert_close(model.head(encode(tmp_path)), model(NORMALISED))
    torch.testing.assert_close(encode(tmp_path, patches=True), model.forward_features(NORMALISED))


def test_a_transformers_vit_gives_its_class_token_or_its_sequence(tmp_path):
    sequence = save_vit(tmp_path)(NORMALISED).last_hidden_state

    torch.testing.assert_close(encode(tmp_path), sequence[:, 0])
    torch.testing.assert_close(encode(tmp_path, patches=True), sequence)


def test_a_transformers_cnn_gives_its_pooled_vector(tmp_path):
    config = transformers.ResNetConfig(embedding_size=8, hidden_sizes=[8, 16], depths=[1, 1])
    model = save_transformers(tmp_path, transformers.ResNetModel(config))

    torch.testing.assert_close(encode(tmp_path), model(NORMALISED).last_hidden_state.mean((2, 3)))


@pytest.mark.parametrize(
    ("save", "lost"),
    [
        (save_vit, "embeddings.cls_token"),
        (lambda folder: save_timm(folder, "test_resnet"), "bn1.bias"),
    ],
)
def test_a_checkpoint_that_lacks_a_weight_is_refused(tmp_path, save, lost):
    save(tmp_path)
    weights = load_file(tmp_path / "model.safetensors")
    kept = {name: weight.clone() for name, weight in weights.items() if name != lost}
    del weights
    save_file(kept, tmp_path / "model.safetensors", metadata={"format": "pt"})

    with pytest.raises(BenchError, match=lost):
        encode(tmp_path)


def test_torchvisions_weights_load_from_where_the_error_says_to_put_them(torch_downloads, capsys):
    params = ImageEncoderParams(image_encoder="torchvision:squeezenet1_1")
    url = torchvision.models.SqueezeNet1_1_Weights.IMAGENET1K_V1.url
    with pytest.raises(UnavailableError) as error:
        params.check_available()
    assert url in str(error.value)
    assert str(torch_downloads) in str(error.value)
    assert capsys.readouterr().out == ""  # which `--json` keeps for itself

    model = torchvision.models.squeezenet1_1().eval()
    torch.save(model.state_dict(), torch_downloads / url.rpartition("/")[2])
    params.check_available()
    imagenet = torchvision.transforms.Normalize((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))
    expected = model.features(imagenet(IMAGES)).mean(dim=(2, 3))
    torch.testing.assert_close(encode("torchvision:squeezenet1_1"), expected)


def test_offline_torchvisions_weights_are_not_downloaded(torch_downloads, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(UnavailableError, match="HF_HUB_OFFLINE forbids"):
        ImageEncoderParams(image_encoder="torchvision:squeezenet1_1").check_available()


@pytest.mark.parametrize(("name", "length"), [("random:vit", 197), ("random:deit", 198)])
def test_a_tiny_transformer_has_the_sequence_of_a_real_one(name, length):
    assert encode(name, torch.rand(1, 3, 224, 224), patches=True).shape == (1, length, 32)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("random:cnn", {"patches": True}, "Choose a vision transformer"),
        ("torchvision:alexnett", {}, "no image classifier called 'alexnett'"),
        ("keras:vgg16", {}, "is no image encoder"),
    ],
)
def test_a_wrong_checkpoint_is_explained(name, options, message):
    with pytest.raises(BenchError, match=message):
        encode(name, **options)


def test_a_folder_without_a_model_is_explained(tmp_path):
    with pytest.raises(BenchError, match="not a whole image model"):
        encode(tmp_path)


@pytest.mark.parametrize("patches", [False, True])
def test_frozen_outputs_are_the_encoders_and_are_computed_once(tmp_path, monkeypatch, patches):
    save_vit(tmp_path)
    backbone = frozen_backbone(Checkpoint(str(tmp_path)).pinned(), patches)
    expected = encode(tmp_path, patches=patches)
    backbone.column(IMAGES.numpy())
    encoder = backbone.encoder()

    monkeypatch.delattr(image, "_frozen_encoder")
    column = torch.from_numpy(np.stack(list(backbone.column(IMAGES.numpy()))))
    torch.testing.assert_close(encoder(column), expected)
    assert encoder.width == expected.shape[-1]
    assert list(encoder.parameters()) == []


def test_a_frozen_encoder_runs_on_the_device():
    params = frozen_backbone("random:cnn").params
    # A tensor on this device has no values, so only the last step, fetching them, fails.
    with pytest.raises(NotImplementedError, match="copy out of meta"):
        ImageBackbone(params, device="meta").column(IMAGES.numpy())


def test_loading_a_frozen_encoder_draws_no_random_number():
    image._frozen_encoder.cache_clear()
    before = torch.get_rng_state()
    frozen_backbone("random:cnn").encoder()

    assert torch.equal(torch.get_rng_state(), before)
