from harness import Columns, Examples, Inputs, NetworkModel, Padded

from ...features.raw_eeg import RawEeg
from . import ConvNetParams
from .network import ConvNet


class ConvNetModel(NetworkModel[ConvNetParams]):
    def prepare(self, train: Examples) -> None:
        self.raw = RawEeg(train.eeg, self.params)

    def encode(self, inputs: Inputs) -> Columns:
        return {"windows": Padded(self.raw(inputs.eeg))}

    def build(self, columns: Columns) -> ConvNet:
        raw = self.raw
        return ConvNet(self.params, raw.layout.channels, raw.length, self.context.target.width)
