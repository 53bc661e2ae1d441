import numpy as np

from harness import Inputs

from ...backbones.frozen_text import text_vectors
from . import BertParams
from .classifier import TextClassifier


class BertVectorClassifier(TextClassifier[BertParams]):
    def features(self, inputs: Inputs) -> np.ndarray:
        encoder = self.params.encoder, self.params.max_length, self.context.device
        return text_vectors(self.texts(inputs), *encoder, "mean").astype(float)
