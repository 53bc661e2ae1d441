"""The topic features of Ilias 2024, section 4.2.1.1."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.pipeline import Pipeline, make_pipeline

from harness import Checkpoint, cached_features

from ..backbones.frozen_text import text_vectors
from ..backbones.text import TextEncoder
from .word_counts import WordCounts


def lda_goss(topics: int, seed: int) -> Pipeline:
    """Once fitted, it maps texts to their interest in each topic, against the training texts'."""
    return make_pipeline(
        WordCounts(stop_words="english"),
        LatentDirichletAllocation(topics, random_state=seed),
        Goss(),
    )


class Goss(TransformerMixin, BaseEstimator):
    """The global outlier standard score, equations 4.1 and 4.2."""

    def fit(self, x: np.ndarray, y: object = None) -> Self:
        self.mean_ = x.mean(axis=0)
        self.norm_ = np.where(np.ptp(x, axis=0) > 0, np.linalg.norm(x - self.mean_, axis=0), 1)
        return self

    def transform(self, x: np.ndarray) -> np.ndarray:
        return (x - self.mean_) / self.norm_


def document_vectors(texts: Sequence[str], encoder: Checkpoint, device: str) -> np.ndarray:
    """Top2Vec's vector of each text, which is its sentence encoder's output at unit length.

    The topics that Top2Vec goes on to find do not change it, so nothing is fitted.
    """
    if encoder.scheme == "random":
        vectors = text_vectors(texts, encoder, 128, device, "mean")
    else:
        vectors = np.stack(cached_features(sentence_vector, texts, encoder=encoder, device=device))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def sentence_vector(text: str, encoder: Checkpoint, device: str) -> np.ndarray:
    return _sentence_encoder(encoder, device).encode(text, show_progress_bar=False)


@lru_cache(maxsize=1)
def _sentence_encoder(encoder: Checkpoint, device: str) -> Any:
    from sentence_transformers import SentenceTransformer  # slow, so only on a cache miss

    TextEncoder(encoder)  # refuses missing weights, which the library would draw at random
    return SentenceTransformer(encoder.location, revision=encoder.revision, device=device)
