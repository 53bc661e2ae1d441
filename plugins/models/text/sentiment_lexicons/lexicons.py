"""Statistics of lexicon scores under a small classifier: section 6.2."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from harness import Examples, Inputs

from ...features.sentiment_files import SentiWordNet, SentiWs, read_sentiwordnet, read_sentiws
from ...features.sentiment_scores import sentiwordnet_scores, sentiws_scores
from ...features.sentiment_statistics import sentiwordnet_statistics, sentiws_statistics
from ...features.tagging import plain_tokens, tagged_tokens
from .choice import Subset, best_subset
from .language import TranslatingModel
from .params import ALL, LexiconParams


class LexiconModel(TranslatingModel[LexiconParams]):
    def choose(self, train: Examples, validation: Examples) -> None:
        """First the subset of the statistics, unless it is fixed; then the classifier for it."""
        self.any_sentence_end = True
        names, fixed = self.params.offered_statistics, self.params.statistics
        if fixed:
            self.subset = tuple(i for i, name in enumerate(names) if fixed == ALL or name in fixed)
        else:
            self.subset = self._best_subset(train, validation)
        self.context.artifacts["features.txt"] = "".join(f"{names[i]}\n" for i in self.subset)
        super().choose(train, validation)

    def _best_subset(self, train: Examples, validation: Examples) -> Subset:
        """Under the linear model with C = 1."""
        scaler = self.preparation()
        x_train = scaler.fit_transform(self.statistics(train.text))
        x_validation = scaler.transform(self.statistics(validation.text))
        linear = self.head("linear", 1)

        def selection_score(subset: Subset) -> float:
            linear.fit(x_train[:, subset], train.targets)
            return self.selection_score(linear.predict(x_validation[:, subset]), validation)

        return best_subset(
            x_train.shape[1], selection_score, self.params.beam, self.params.most_features
        )

    def features(self, inputs: Inputs) -> np.ndarray:
        return self.statistics(inputs.text)[:, self.subset]

    def statistics(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, 12) for SentiWordNet and (texts, 7) for SentiWS, side by side."""
        by_lexicon = {"sentiwordnet": self._sentiwordnet_rows, "sentiws": self._sentiws_rows}
        return np.hstack([by_lexicon[name](texts) for name in self.params.lexicons], dtype=float)

    def _sentiwordnet_rows(self, texts: Sequence[str]) -> list[list[float]]:
        params = self.params
        english = self.in_language("en", texts)
        scores = (
            sentiwordnet_scores(
                tokens,
                self.sentiwordnet,
                part_of_speech=params.part_of_speech,
                lemmas=params.lemmas,
                negation=params.negation,
            )
            for tokens in (
                tagged_tokens(english) if params.needs_tagger else map(plain_tokens, english)
            )
        )
        return [sentiwordnet_statistics(*text_scores) for text_scores in scores]

    def _sentiws_rows(self, texts: Sequence[str]) -> list[list[float]]:
        scores = (
            sentiws_scores(plain_tokens(text), self.sentiws, negation=self.params.negation)
            for text in self.in_language("de", texts)
        )
        return [sentiws_statistics(text_scores) for text_scores in scores]

    # A cached property is not saved with a model, so no licensed lexicon is redistributed.
    @cached_property
    def sentiwordnet(self) -> SentiWordNet:
        assert self.params.sentiwordnet  # ensured by `check_available`
        return read_sentiwordnet(self.params.sentiwordnet)

    @cached_property
    def sentiws(self) -> SentiWs:
        assert self.params.sentiws
        return read_sentiws(self.params.sentiws)
