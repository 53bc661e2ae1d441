"""scikit-learn's vectorisers, for texts in any script."""

from collections.abc import Callable, Sequence
from typing import Any

from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from harness import split_words

from .words import needs_any_script


class WordCounts(CountVectorizer):
    """Its `token_pattern` applies unless the training texts need words of any script."""

    any_script_ = False

    def fit_transform(self, raw_documents: Sequence[str], y: object = None) -> Any:
        self.any_script_ = needs_any_script(raw_documents)
        return super().fit_transform(raw_documents, y)

    def build_tokenizer(self) -> Callable[[str], list[str]]:
        return split_words if self.any_script_ else super().build_tokenizer()


class WordWeights(TfidfVectorizer, WordCounts):
    """TF-IDF of `WordCounts`."""
