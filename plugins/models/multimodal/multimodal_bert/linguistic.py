"""The features of section 4.2."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from harness import Examples, Inputs

from ...features.lexicon import Lexicon
from ...features.topics import document_vectors, lda_goss
from . import LdaParams, LexiconParams, Top2VecParams
from .model import FeatureVectorModel


class LexiconModel(FeatureVectorModel[LexiconParams]):
    any_script = False  # as in a model saved in format 1

    @cached_property
    def lexicon(self) -> Callable[[Sequence[str]], np.ndarray]:
        return self.params.open_lexicon()

    def prepare(self, train: Examples) -> None:
        self.any_script = True
        if isinstance(self.lexicon, Lexicon):
            self.lexicon.require_script(train.text)
        super().prepare(train)

    def measure(self, inputs: Inputs) -> np.ndarray:
        if isinstance(self.lexicon, Lexicon):
            return self.lexicon(inputs.text, self.any_script)
        return self.lexicon(inputs.text)


class LdaModel(FeatureVectorModel[LdaParams]):
    def measure(self, inputs: Inputs) -> Sequence[str]:
        return inputs.text

    def transformer(self) -> Pipeline:
        return lda_goss(self.params.topics, self.context.seed)


class Top2VecModel(FeatureVectorModel[Top2VecParams]):
    def measure(self, inputs: Inputs) -> np.ndarray:
        return document_vectors(inputs.text, self.params.sentence_encoder, self.context.device)

    def transformer(self) -> FunctionTransformer:
        return FunctionTransformer()  # as they are
