"""The other features of table 6.1."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from harness import Examples, Inputs

from ...features.mean_vectors import mean_vectors, require_known_words
from ..tfidf.words import WORD
from .choice import ChoosingModel
from .language import in_language
from .params import BaselineParams, TfidfParams


class TfidfModel(ChoosingModel[TfidfParams]):
    def features(self, inputs: Inputs) -> Sequence[str]:
        return inputs.text

    def preparation(self) -> TfidfVectorizer:
        return TfidfVectorizer(token_pattern=WORD, ngram_range=(1, 2), min_df=2, sublinear_tf=True)


class BaselineModel(ChoosingModel[BaselineParams]):
    """The mean word vector, the seven polarity scores, or both side by side."""

    def choose(self, train: Examples, validation: Examples) -> None:
        if "fasttext" in self.params.features and self.params.word_vectors:
            require_known_words(train.text, self.params.word_vectors)
        super().choose(train, validation)

    def features(self, inputs: Inputs) -> np.ndarray:
        of_kind = {"fasttext": self._mean_vectors, "polarity": self._polarity}
        return np.hstack([of_kind[name](inputs.text) for name in self.params.features], dtype=float)

    def _mean_vectors(self, texts: Sequence[str]) -> np.ndarray:
        assert self.params.word_vectors  # ensured by `check_available`
        return mean_vectors(texts, self.params.word_vectors)

    def _polarity(self, texts: Sequence[str]) -> np.ndarray:
        from ...features.polarity import polarity_scores  # imports torch, so only when needed

        assert self.params.sentence_classifier
        english = in_language("en", texts, self.params, self.context)
        return polarity_scores(english, self.params.sentence_classifier, self.context.device)
