from collections.abc import Sequence
from typing import Any

from sklearn.base import TransformerMixin
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import Pipeline, make_pipeline

from harness import EstimatorModel, Inputs

from ...features.word_counts import WordWeights
from . import TfidfParams

WORD = r"\w+"  # scikit-learn's own pattern drops "I", whose frequency is a marker of depression


class WordTfidf(EstimatorModel[TfidfParams]):
    def features(self, inputs: Inputs) -> Sequence[str]:
        return inputs.text

    def vectoriser(self) -> TransformerMixin:
        return self.tfidf(token_pattern=WORD, ngram_range=(1, 2))

    def tfidf(self, **terms: Any) -> WordWeights:
        return WordWeights(min_df=self.params.min_texts, sublinear_tf=True, **terms)

    def classifier(self) -> Pipeline:
        weights = "balanced" if self.params.balanced else None
        head = LogisticRegression(C=self.params.c, class_weight=weights, max_iter=2000)
        return make_pipeline(self.vectoriser(), head)

    def regressor(self) -> Pipeline:
        return make_pipeline(self.vectoriser(), Ridge(alpha=1 / self.params.c))
