import numpy as np

from harness import Examples, Inputs

from ...backbones.frozen_text import text_vectors
from ...backbones.text import check_vocabulary
from . import BertParams
from .classifier import TextClassifier


class BertVectorClassifier(TextClassifier[BertParams]):
    def check(self, train: Examples) -> None:
        check_vocabulary(train.text, self.params.encoder)

    def features(self, inputs: Inputs) -> np.ndarray:
        encoder = self.params.encoder, self.params.max_length, self.context.device
        return text_vectors(self.texts(inputs), *encoder, "mean").astype(float)
