import numpy as np

from harness import Checkpoint, Examples, Inputs

from ...features.mean_vectors import mean_vectors, require_known_words
from . import FastTextParams
from .classifier import TextClassifier


class MeanVectorClassifier(TextClassifier[FastTextParams]):
    @property
    def source(self) -> Checkpoint:
        assert self.params.word_vectors  # ensured by `check_available`
        return self.params.word_vectors

    def check(self, train: Examples) -> None:
        require_known_words(self.texts(train), self.source, self.any_script)

    def features(self, inputs: Inputs) -> np.ndarray:
        return mean_vectors(self.texts(inputs), self.source, self.any_script).astype(float)
