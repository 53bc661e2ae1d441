"""The modalities of section 7.4.2."""

import numpy as np

from harness import Columns, Inputs

from ...backbones.image import ImageBackbone
from ...features.acoustic import functionals
from ...features.spectrograms import speech_images
from . import VitParams
from .model import FeatureVectorModel, MultimodalBertModel, P
from .network import Modality


class EgemapsModel(FeatureVectorModel[P]):
    def measure(self, inputs: Inputs) -> np.ndarray:
        return functionals(inputs.audio, "eGeMAPSv02")


class VitModel(MultimodalBertModel[VitParams]):
    spectrogram_column = "image"

    def encode(self, inputs: Inputs) -> Columns:
        images = speech_images(inputs.audio, *self.params.spectrogram)
        return {
            **super().encode(inputs),
            "image": ImageBackbone(self.params, device=self.context.device).column(images),
        }

    def modalities(self) -> dict[str, Modality]:
        encoder = ImageBackbone(self.params, device=self.context.device).encoder()
        return {**super().modalities(), "image": Modality(encoder, encoder.width)}


class EgemapsVitModel(EgemapsModel[VitParams], VitModel):
    """Both, each with a gate of its own."""
