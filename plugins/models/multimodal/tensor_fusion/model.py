from sklearn.preprocessing import StandardScaler

from harness import Columns, Examples, Inputs

from ...backbones.speech_text import SpeechTextModel
from ...features.acoustic import functionals
from . import TensorFusionParams
from .network import TensorFusionNetwork


class TensorFusionModel(SpeechTextModel[TensorFusionParams]):
    def prepare(self, train: Examples) -> None:
        self.scaler = StandardScaler().fit(functionals(train.audio, "eGeMAPSv02"))

    def encode(self, inputs: Inputs) -> Columns:
        acoustic = self.scaler.transform(functionals(inputs.audio, "eGeMAPSv02"))
        return {**super().encode(inputs), "acoustic": acoustic}

    def build(self, columns: Columns) -> TensorFusionNetwork:
        widths = self.scaler.n_features_in_, self.context.target.width
        return TensorFusionNetwork(self.params, self.text, self.backbone, *widths)
