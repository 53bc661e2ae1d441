"""The other features of table 6.1."""

from collections.abc import Sequence

import numpy as np

from harness import Examples, Inputs

from ...features.mean_vectors import mean_vectors, require_known_words
from ...features.word_counts import WordWeights
from ...features.words import needs_any_script
from ..tfidf.words import WORD
from .choice import ChoosingModel
from .language import TranslatingModel
from .params import BaselineParams, TfidfParams


class TfidfModel(ChoosingModel[TfidfParams]):
    def features(self, inputs: Inputs) -> Sequence[str]:
        return inputs.text

    def preparation(self) -> WordWeights:
        return WordWeights(token_pattern=WORD, ngram_range=(1, 2), min_df=2, sublinear_tf=True)


class BaselineModel(TranslatingModel[BaselineParams]):
    """The mean word vector, the seven polarity scores, or both side by side."""

    any_script = False

    def choose(self, train: Examples, validation: Examples) -> None:
        self.any_sentence_end = True
        self.any_script = needs_any_script(train.text)
        if "fasttext" in self.params.features and self.params.word_vectors:
            require_known_words(train.text, self.params.word_vectors, self.any_script)
        super().choose(train, validation)

    def features(self, inputs: Inputs) -> np.ndarray:
        of_kind = {"fasttext": self._mean_vectors, "polarity": self._polarity}
        return np.hstack([of_kind[name](inputs.text) for name in self.params.features], dtype=float)

    def _mean_vectors(self, texts: Sequence[str]) -> np.ndarray:
        assert self.params.word_vectors  # ensured by `check_available`
        return mean_vectors(texts, self.params.word_vectors, self.any_script)

    def _polarity(self, texts: Sequence[str]) -> np.ndarray:
        from ...features.polarity import polarity_scores  # imports torch, so only when needed

        assert self.params.sentence_classifier
        english = self.in_language("en", texts)
        return polarity_scores(english, self.params.sentence_classifier, self.context.device)
