from harness import Columns

from ...backbones.speech_text import SpeechTextModel
from . import XattnParams
from .network import Xattn


class XattnModel(SpeechTextModel[XattnParams]):
    def build(self, columns: Columns) -> Xattn:
        auxiliary = {name: self.context.auxiliary[name].width for name in self.params.auxiliary}
        return Xattn(
            self.params, self.text, self.backbone, {"main": self.context.target.width, **auxiliary}
        )
