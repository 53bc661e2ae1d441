"""The networks of timm, torchvision and transformers, without their ImageNet layer.

Each library is imported only for a checkpoint of its own, as each takes seconds.
"""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from torch import Tensor, nn

from harness import BenchError, Checkpoint

from .torchvision_weights import fetch_torchvision_weights

RANDOM_TRANSFORMER = {
    "image_size": 32,
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
}


class Network(nn.Module):
    """Maps images, normalised by `mean` and `deviation`, to (batch, `width`).

    One that `has_patches` maps them to (batch, T, `width`), with the class token first.
    """

    width: int
    has_patches: bool = False
    mean: Sequence[float] = (0.5, 0.5, 0.5)
    deviation: Sequence[float] = (0.5, 0.5, 0.5)


class TimmNetwork(Network):
    def __init__(self, model: Any) -> None:
        super().__init__()
        model.reset_classifier(0)
        self.model = model
        self.has_patches = getattr(model, "global_pool", None) == "token"
        self.width = model.num_features if self.has_patches else model.head_hidden_size
        self.mean, self.deviation = model.pretrained_cfg["mean"], model.pretrained_cfg["std"]

    def forward(self, images: Tensor) -> Tensor:
        return self.model.forward_features(images) if self.has_patches else self.model(images)


class TorchvisionNetwork(Network):
    def __init__(self, model: nn.Module, preprocessing: Any) -> None:
        super().__init__()
        # SqueezeNet's ImageNet layer is a 1×1 convolution.
        *_, (name, last) = (
            pair for pair in model.named_modules() if isinstance(pair[1], nn.Linear | nn.Conv2d)
        )
        model.set_submodule(name, nn.Identity())
        self.model = model
        self.width = last.get_parameter("weight").shape[1]
        self.mean, self.deviation = preprocessing.mean, preprocessing.std

    def forward(self, images: Tensor) -> Tensor:
        return self.model(images)


class VggFace2Network(Network):
    width = 2048

    def __init__(self, file: Path) -> None:
        from . import vggface2

        super().__init__()
        self.model = vggface2.load_vggface2(file)
        self.mean, self.deviation = vggface2.MEAN, vggface2.DEVIATION

    def forward(self, images: Tensor) -> Tensor:
        return self.model(images)


class TransformersNetwork(Network):
    def __init__(self, model: Any, processor: Any = None) -> None:
        super().__init__()
        self.model = model
        self.has_patches = hasattr(getattr(model, "embeddings", None), "cls_token")
        if self.has_patches:
            model.pooler = None  # the thesis reads z_0^L itself
        config = model.config
        self.width = getattr(config, "hidden_size", None) or config.hidden_sizes[-1]
        if processor and processor.do_normalize:
            self.mean, self.deviation = processor.image_mean, processor.image_std
        elif processor:
            self.mean, self.deviation = (0.0,), (1.0,)

    def forward(self, images: Tensor) -> Tensor:
        if self.has_patches:
            return self.model(images, interpolate_pos_encoding=True).last_hidden_state
        return self.model(images).pooler_output.flatten(1)


class TinyCnn(Network):
    width = 32

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv2d(3, 8, 4, stride=4), nn.ReLU(), nn.Conv2d(8, 8, 3, padding=1), nn.Tanh()
        )
        self.pool = nn.Sequential(nn.AdaptiveAvgPool2d(2), nn.Flatten())

    def forward(self, images: Tensor) -> Tensor:
        return self.pool(self.layers(images))


def load_network(checkpoint: Checkpoint) -> Network:
    loaders: dict[str | None, Callable[[Checkpoint], Network]] = {
        None: _from_files,
        "torchvision": _from_torchvision,
        "random": _untrained,
    }
    if checkpoint.scheme not in loaders:
        raise BenchError(
            f"{checkpoint} is no image encoder. Give a Hub name, a folder or torchvision:NAME."
        )
    return loaders[checkpoint.scheme](checkpoint).train()


def _from_torchvision(checkpoint: Checkpoint) -> Network:
    from torchvision import models

    weights = fetch_torchvision_weights(checkpoint.name)
    model = models.get_model(checkpoint.name, weights=weights)
    return TorchvisionNetwork(model, weights.transforms())


def _from_files(checkpoint: Checkpoint) -> Network:
    if checkpoint.is_local and Path(checkpoint.location).suffix == ".pth":
        return VggFace2Network(Path(checkpoint.location))
    if checkpoint.is_local:
        config = Path(checkpoint.location, "config.json")
    else:
        config = Path(hf_hub_download(checkpoint.name, "config.json", revision=checkpoint.revision))
    try:
        is_timm = "architecture" in json.loads(config.read_bytes())
        return _from_timm(checkpoint) if is_timm else _from_transformers(checkpoint)
    except (OSError, RuntimeError, ValueError) as error:
        raise BenchError(
            f"{checkpoint.location} is not a whole image model of timm or transformers: {error}"
        ) from error


def _from_timm(checkpoint: Checkpoint) -> Network:
    import timm

    source = f"local-dir:{checkpoint.location}" if checkpoint.is_local else f"hf-hub:{checkpoint}"
    # Loaded with its ImageNet layer: without it, timm would not report missing weights.
    return TimmNetwork(timm.create_model(source, pretrained=True))


def _from_transformers(checkpoint: Checkpoint) -> Network:
    from transformers import AutoImageProcessor, AutoModel

    from .pretrained import load_pretrained

    model = load_pretrained(AutoModel, checkpoint)
    processor = AutoImageProcessor.from_pretrained(
        checkpoint.location, revision=checkpoint.revision
    )
    return TransformersNetwork(model, processor)


def _untrained(checkpoint: Checkpoint) -> Network:
    if checkpoint.name == "cnn":
        return TinyCnn()
    from transformers import AutoConfig, AutoModel

    config = AutoConfig.for_model(checkpoint.name, **RANDOM_TRANSFORMER)
    return TransformersNetwork(AutoModel.from_config(config))
