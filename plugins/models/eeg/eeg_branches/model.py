from typing import TypeVar

from torch import nn

from harness import Columns, Examples, Inputs, NetworkModel, Padded

from ...features.raw_eeg import RawEeg
from . import BranchesParams
from .network import Branches, BranchesNetwork

B = TypeVar("B", bound=BranchesParams)


class BranchesModel(NetworkModel[B]):
    def prepare(self, train: Examples) -> None:
        self.raw = RawEeg(train.eeg, self.params)

    def encode(self, inputs: Inputs) -> Columns:
        return {"windows": Padded(self.raw(inputs.eeg))}

    def build(self, columns: Columns) -> nn.Module:
        return BranchesNetwork(self.branches(), self.context.target.width)

    def branches(self) -> Branches:
        params, layout = self.params, self.raw.layout
        return Branches(
            params.branches, layout.channels, self.raw.length, layout.rate, params.dropout
        )
