"""Seven scores of an English text, each the mean over its sentences, from three public scorers."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
import torch
from textblob import TextBlob
from transformers import AutoConfig, AutoModelForSequenceClassification
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from harness import BenchError, Checkpoint, cached_features

from ..backbones.pretrained import load_pretrained
from ..backbones.seeding import fixed_seed
from ..backbones.text import RANDOM_SIZES, batch_of_one
from .sentences import sentences_of

VADER_SCORES = ("neg", "neu", "pos", "compound")
LABELS = ("negative", "positive")
MAX_TOKENS = 512


def polarity_scores(texts: Sequence[str], classifier: Checkpoint, device: str) -> np.ndarray:
    """(texts, 7): VADER's four, TextBlob's polarity and subjectivity, and the classifier's one."""
    return np.stack(list(cached_features(polarity, texts, classifier=classifier, device=device)))


def polarity(text: str, classifier: Checkpoint, device: str) -> np.ndarray:
    rows = []
    for sentence in sentences_of(text.replace("’", "'")):  # the scorers expect straight ones
        vader = _vader().polarity_scores(sentence)
        score = _classifier_score(sentence, classifier, device)
        rows.append([*(vader[name] for name in VADER_SCORES), *TextBlob(sentence).sentiment, score])
    return np.mean(rows, axis=0) if rows else np.zeros(7)


@torch.no_grad()
def _classifier_score(sentence: str, classifier: Checkpoint, device: str) -> float:
    """The probability of "positive" minus that of "negative"."""
    model, (negative, positive) = _classifier(classifier, device)
    tokens = batch_of_one(sentence, classifier, MAX_TOKENS, device)
    probabilities = model(tokens).logits[0].softmax(dim=0)
    return float(probabilities[positive] - probabilities[negative])


_vader = cache(SentimentIntensityAnalyzer)


@lru_cache(maxsize=1)
@fixed_seed()
def _classifier(checkpoint: Checkpoint, device: str) -> tuple[Any, list[int]]:
    """The model, and the indices of its `LABELS`."""
    if checkpoint.scheme == "random":
        config = AutoConfig.for_model(
            checkpoint.name, **RANDOM_SIZES, id2label=dict(enumerate(LABELS))
        )
        model = AutoModelForSequenceClassification.from_config(config)
    else:
        model = load_pretrained(AutoModelForSequenceClassification, checkpoint)
    indices = {label.lower(): index for index, label in model.config.id2label.items()}
    if not indices.keys() >= {*LABELS}:
        raise BenchError(
            f"{checkpoint} must have the labels negative and positive, not {', '.join(indices)}."
        )
    return model.eval().to(device), [indices[label] for label in LABELS]
