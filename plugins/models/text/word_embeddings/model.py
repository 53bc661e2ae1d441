from abc import abstractmethod
from collections import Counter
from typing import TypeVar

import numpy as np
import torch

from harness import Columns, Context, Examples, Inputs, NetworkModel, Padded

from ...ensembles.voting import BaggingModel
from ...features.words import needs_any_script, words_of
from . import BaggingParams, BiLstmParams, EmbeddingParams, FastTextParams
from .network import BiLstmAttention, FastText
from .vectors import starting_vectors

P = TypeVar("P", bound=EmbeddingParams)

UNKNOWN = 0  # the id of any term outside the vocabulary


class EmbeddingModel(NetworkModel[P]):
    any_script = False

    @abstractmethod
    def terms(self, text: str) -> list[str]:
        """The text's words or n-grams."""

    def prepare(self, train: Examples) -> None:
        self.any_script = needs_any_script(train.text)
        counts = Counter(term for text in train.text for term in self.terms(text))
        frequent = counts.most_common(self.params.vocabulary)
        self.numbers = {term: number for number, (term, _) in enumerate(frequent, start=1)}

    def encode(self, inputs: Inputs) -> Columns:
        return {
            "terms": Padded([np.array(self.term_ids(text) or [UNKNOWN]) for text in inputs.text])
        }

    def term_ids(self, text: str) -> list[int]:
        return [self.numbers.get(term, UNKNOWN) for term in self.terms(text)]

    def vectors(self) -> torch.Tensor:
        assert self.params.word_vectors  # ensured by `check_available`
        known = torch.from_numpy(starting_vectors(list(self.numbers), self.params.word_vectors))
        return torch.cat([torch.zeros_like(known[:1]), known])


class BiLstmModel(EmbeddingModel[BiLstmParams]):
    def terms(self, text: str) -> list[str]:
        return words_of(text, self.any_script)[: self.params.max_words]

    def build(self, columns: Columns) -> BiLstmAttention:
        params, outputs = self.params, self.context.target.width
        return BiLstmAttention(self.vectors(), params.units, params.dropout, outputs)


class FastTextModel(EmbeddingModel[FastTextParams]):
    def terms(self, text: str) -> list[str]:
        words = words_of(text, self.any_script)
        return [
            " ".join(words[start : start + length])
            for length in range(1, self.params.longest_ngram + 1)
            for start in range(len(words) - length + 1)
        ]

    def term_ids(self, text: str) -> list[int]:
        """Most of a new text's n-grams are unknown, and would dilute its mean: drop them."""
        return [number for number in super().term_ids(text) if number != UNKNOWN]

    def build(self, columns: Columns) -> FastText:
        return FastText(self.vectors(), self.context.target.width)


class BaggedFastText(BaggingModel[BaggingParams]):
    @property
    def size(self) -> int:
        return self.params.members

    def make_member(self, context: Context) -> FastTextModel:
        return FastTextModel(self.params.member, context)
