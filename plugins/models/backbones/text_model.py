"""The base class of the models that have a text encoder."""

from typing import TypeVar

from harness import Examples, NetworkModel

from ..blocks.heads import OutputHead
from .frozen_text import TextBackbone
from .text import check_vocabulary
from .text_params import TextEncoderParams

P = TypeVar("P", bound=TextEncoderParams)


class TextEncoderModel(NetworkModel[P]):
    @property
    def backbone(self) -> TextBackbone:
        return TextBackbone(self.params, self.context.device)

    def fit(self, train: Examples, validation: Examples) -> None:
        check_vocabulary(train.text if "text" in train else train.spoken, self.params.text_encoder)
        super().fit(train, validation)

    def prepare(self, train: Examples) -> None:
        self.train_targets = train.targets

    def dense_head(self, width: int) -> OutputHead:
        """128 units and the main target's output layer."""
        standardised = self.params.standardise_targets
        return OutputHead(width, self.context.target, self.train_targets, standardised=standardised)
