from torch import nn

from harness import Columns, Examples

from ...backbones.speech_text import SpeechTextModel
from ...blocks.heads import OutputHead
from . import BertVitParams
from .network import ATTENTIONS, BertVit


class BertVitModel(SpeechTextModel[BertVitParams]):
    @property
    def reads_patches(self) -> bool:
        return self.params.fusion in ATTENTIONS

    def prepare(self, train: Examples) -> None:
        self.train_targets = train.targets

    def build(self, columns: Columns) -> BertVit:
        return BertVit(self.params, self.text, self.backbone, self._head)

    def _head(self, width: int) -> nn.Module:
        params, target = self.params, self.context.target
        if not params.dense_head:
            return nn.Linear(width, target.width)
        return OutputHead(
            width,
            target,
            self.train_targets,
            standardised=params.standardise_targets,
            dropout=params.head_dropout,
        )
