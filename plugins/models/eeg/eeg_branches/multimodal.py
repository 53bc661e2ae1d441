"""The model with the image. Separate from model.py, which then loads no image library."""

from harness import Columns, Inputs

from ...backbones.image import ImageBackbone
from ...features.spectrograms import eeg_images
from . import MultimodalParams
from .model import BranchesModel
from .network import MultimodalNetwork


class MultimodalModel(BranchesModel[MultimodalParams]):
    @property
    def backbone(self) -> ImageBackbone:
        return ImageBackbone(self.params, device=self.context.device)

    def encode(self, inputs: Inputs) -> Columns:
        params, signals = self.params, self.raw.layout(inputs.eeg)
        images = eeg_images(signals, params.stft_window, params.hop, params.image_size)
        return {**super().encode(inputs), "image": self.backbone.column(images)}

    def build(self, columns: Columns) -> MultimodalNetwork:
        encoder, outputs = self.backbone.encoder(), self.context.target.width
        return MultimodalNetwork(self.branches(), encoder, encoder.width, self.params, outputs)
