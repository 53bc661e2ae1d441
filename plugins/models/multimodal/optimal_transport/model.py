from harness import Columns

from ...backbones.speech_text import SpeechTextModel
from . import TransportParams
from .network import TransportNetwork


class TransportModel(SpeechTextModel[TransportParams]):
    reads_patches = True

    def build(self, columns: Columns) -> TransportNetwork:
        return TransportNetwork(self.params, self.text, self.backbone, self.context.target.width)
