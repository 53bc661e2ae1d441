"""Image encoders, fine-tuned or frozen, from any `Checkpoint`.

A checkpoint is a timm or transformers model, by its Hub name or folder; `torchvision:NAME`; the
.pth file of VGGFace2's ResNet-50; or one of the tiny untrained `random:cnn`, `random:vit` and
`random:deit`, which need no network.

    backbone = ImageBackbone(params, device=device)
    columns = {"image": backbone.column(images)}  # in `encode`
    self.vit = backbone.encoder()  # in the network, which calls it on that column
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor, nn

from harness import BenchError, Checkpoint, cached_batches

from .image_networks import load_network
from .image_params import ImageEncoderParams
from .inference import inference, prepared
from .seeding import fixed_seed

BATCH_PIXELS = 8 * 224**2


class ImageEncoder(nn.Module):
    """Maps images (batch, 3, size, size), from 0 to 1, to vectors (batch, `width`).

    The vector is what the checkpoint's ImageNet layer would read: z_0^L of a vision transformer,
    or the 4096 units of AlexNet, on which Ilias 2024, section 4.3, puts a new layer of 768.
    With `patches`, the output is a transformer's whole sequence, (batch, T, `width`), z_0^L first.
    """

    parameter_group = "pretrained"
    mean: Tensor
    deviation: Tensor

    def __init__(self, checkpoint: Checkpoint, *, patches: bool = False) -> None:
        super().__init__()
        self.network = load_network(checkpoint)
        if patches and not self.network.has_patches:
            raise BenchError(
                f"This model attends over image patches, which {checkpoint} does not give. "
                "Choose a vision transformer, such as google/vit-base-patch16-224-in21k."
            )
        self.patches = patches
        self.width = self.network.width
        self.register_buffer("mean", torch.tensor(self.network.mean).view(-1, 1, 1))
        self.register_buffer("deviation", torch.tensor(self.network.deviation).view(-1, 1, 1))

    def forward(self, images: Tensor) -> Tensor:
        output = self.network((images - self.mean) / self.deviation)
        return output[:, 0] if self.network.has_patches and not self.patches else output


class Precomputed(nn.Identity):
    """Replaces a frozen encoder in a network: its input is already the cached output."""

    parameter_group = "pretrained"

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width


@dataclass(frozen=True)
class ImageBackbone:
    """A column and the module that reads it, which together give `ImageEncoder`'s output.

    Frozen, each image passes through the encoder once, for all epochs, folds and seeds.
    """

    params: ImageEncoderParams
    patches: bool = False
    device: str = "cpu"  # where a frozen encoder runs

    def column(self, images: Sequence[np.ndarray]) -> Sequence[np.ndarray]:
        if not self.params.freeze_image_encoder:
            return images
        checkpoint = self.params.image_encoder
        options = {"checkpoint": checkpoint, "patches": self.patches, "device": self.device}
        return cached_batches(encoded_image, images, _pixels, BATCH_PIXELS, **options)

    def encoder(self) -> ImageEncoder | Precomputed:
        checkpoint = self.params.image_encoder
        if not self.params.freeze_image_encoder:
            return ImageEncoder(checkpoint, patches=self.patches)
        return Precomputed(_frozen_encoder(checkpoint, self.patches, self.device).width)


def encoded_image(
    images: Sequence[np.ndarray], checkpoint: Checkpoint, patches: bool, device: str
) -> np.ndarray:
    encoder = _frozen_encoder(checkpoint, patches, device)
    with inference(encoder, device, "float32"):
        return encoder(torch.from_numpy(np.stack(images)).to(device)).cpu().numpy()


def _pixels(images: Iterable[np.ndarray]) -> list[int]:
    return [image[0].size for image in images]


@lru_cache(maxsize=1)
@fixed_seed()
def _frozen_encoder(checkpoint: Checkpoint, patches: bool, device: str) -> ImageEncoder:
    return prepared(ImageEncoder(checkpoint, patches=patches), device, "float32")
