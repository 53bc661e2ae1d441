"""The inputs of a network that reads a transcript's tokens and its recording's spectrogram."""

from typing import TypeVar

from harness import Columns, Examples, Inputs, NetworkModel

from ..features.spectrograms import speech_images
from .frozen_text import TextBackbone
from .image import ImageBackbone
from .speech_text_params import SpeechTextParams
from .text import check_vocabulary

P = TypeVar("P", bound=SpeechTextParams)


class SpeechTextModel(NetworkModel[P]):
    """In `forward`, `text.encoder()` reads `tokens` and `backbone.encoder()` reads `image`."""

    spectrogram_column = "image"

    @property
    def reads_patches(self) -> bool:
        """Whether the network reads every patch and word, instead of one vector for each input."""
        return False

    @property
    def backbone(self) -> ImageBackbone:
        return ImageBackbone(self.params, self.reads_patches, self.context.device)

    @property
    def text(self) -> TextBackbone:
        return TextBackbone(self.params, self.context.device)

    def fit(self, train: Examples, validation: Examples) -> None:
        check_vocabulary(train.text, self.params.text_encoder)
        super().fit(train, validation)

    def encode(self, inputs: Inputs) -> Columns:
        images = speech_images(inputs.audio, *self.params.spectrogram)
        return {
            "image": self.backbone.column(images),
            "tokens": self.text.column(inputs.text, None if self.reads_patches else "summary"),
        }
