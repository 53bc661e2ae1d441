"""The parameters of a network with an image encoder. Specs import this: no heavy imports."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import Field, PositiveInt, model_validator

from harness import Checkpoint, Recipe

VIT = Checkpoint("google/vit-base-patch16-224-in21k")
SMALL_VIT = Checkpoint("timm/vit_tiny_patch16_224.augreg_in21k_ft_in1k")

# Ilias 2024, section 6.3. It leaves the Mel bands under the MFCCs at librosa's 128.
MFCC = {"mel_bands": 128, "mfccs": 40, "hop": 512}
# The recipe of its chapters 6 and 7.
FINE_TUNING = {"lr": 1e-5, "schedule": "plateau", "schedule_epochs": 3, "patience": 6}


class ImageEncoderParams(Recipe):
    image_encoder: Checkpoint = VIT
    freeze_image_encoder: bool = False
    image_size: int = Field(default=224, ge=32)

    smoke: ClassVar[Mapping[str, Any]] = {
        **Recipe.smoke,
        "image_encoder": "random:vit",
        "image_size": 32,
    }

    @model_validator(mode="after")
    def _check_augmentation(self) -> Self:
        if self.spec_augment and self.freeze_image_encoder:
            raise ValueError(
                "spec_augment needs freeze_image_encoder=false, as a frozen encoder reads each "
                "image only once"
            )
        return self

    def check_available(self) -> None:
        super().check_available()
        if self.image_encoder.scheme == "torchvision":  # the harness itself checks the Hub's
            from .torchvision_weights import fetch_torchvision_weights

            fetch_torchvision_weights(self.image_encoder.name)


class SpeechImageParams(ImageEncoderParams):
    mel_bands: PositiveInt = 224
    mfccs: PositiveInt | None = None  # the image shows this many, in place of the bands
    hop: PositiveInt = 1024

    @property
    def spectrogram(self) -> tuple[int, int | None, int, int]:
        """The arguments of `speech_images`, after the clips."""
        return self.mel_bands, self.mfccs, self.hop, self.image_size

    @model_validator(mode="after")
    def _check_mfccs(self) -> Self:
        if self.mfccs and self.mfccs > self.mel_bands:
            raise ValueError(f"{self.mel_bands} Mel bands give no more than as many MFCCs")
        return self
