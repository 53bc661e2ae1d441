from abc import abstractmethod
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from harness import Columns, Examples, Inputs, NetworkModel

from ...backbones.image import ImageBackbone
from ...backbones.image_params import ImageEncoderParams, SpeechImageParams
from ...features.raw_eeg import Layout
from ...features.spectrograms import eeg_images, speech_images
from . import EegImageParams
from .network import ImageClassifier

P = TypeVar("P", bound=ImageEncoderParams)


class ImageModel(NetworkModel[P]):
    spectrogram_column = "image"

    @abstractmethod
    def images(self, inputs: Inputs) -> Sequence[np.ndarray]: ...

    @property
    def backbone(self) -> ImageBackbone:
        return ImageBackbone(self.params, device=self.context.device)

    def encode(self, inputs: Inputs) -> Columns:
        return {"image": self.backbone.column(self.images(inputs))}

    def build(self, columns: Columns) -> ImageClassifier:
        return ImageClassifier(self.backbone, self.context.target.width)


class SpeechImageModel(ImageModel[SpeechImageParams]):
    def images(self, inputs: Inputs) -> Sequence[np.ndarray]:
        return speech_images(inputs.audio, *self.params.spectrogram)


class EegImageModel(ImageModel[EegImageParams]):
    def prepare(self, train: Examples) -> None:
        self.layout = Layout(train.eeg, self.params)

    def images(self, inputs: Inputs) -> Sequence[np.ndarray]:
        params, signals = self.params, self.layout(inputs.eeg)
        return eeg_images(signals, params.window, params.hop, params.image_size)
