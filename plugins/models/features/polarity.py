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
    for sentence in sentences_of(text.replace("’", "'")):  # their negations have the plain one
        vader = _vader().polarity_scores(sentence)
        lean = _lean(sentence, classifier, device)
        rows.append([*(vader[name] for name in VADER_SCORES), *TextBlob(sentence).sentiment, lean])
    return np.mean(rows, axis=0) if rows else np.zeros(7)


@torch.no_grad()
def _lean(sentence: str, classifier: Checkpoint, device: str) -> float:
    """The probability of "positive" less that of "negative"."""
    model, (negative, positive) = _classifier(classifier, device)
    tokens = batch_of_one(sentence, classifier, MAX_TOKENS, device)
    probabilities = model(tokens).logits[0].softmax(dim=0)
    return float(probabilities[positive] - probabilities[negative])


_vader = cache(SentimentIntensityAnalyzer)


@lru_cache(maxsize=1)
@fixed_seed()
def _classifier(checkpoint: Checkpoint, device: str) -> tuple[Any, list[int]]:
    """The model, and where it has the `LABELS`."""
    if checkpoint.scheme == "random":
        config = AutoConfig.for_model(
            checkpoint.name, **RANDOM_SIZES, id2label=dict(enumerate(LABELS))
        )
        model = AutoModelForSequenceClassification.from_config(config)
    else:
        model = load_pretrained(AutoModelForSequenceClassification, checkpoint)
    places = {label.lower(): place for place, label in model.config.id2label.items()}
    if not places.keys() >= {*LABELS}:
        raise BenchError(
            f"{checkpoint} must have the labels negative and positive, not {', '.join(places)}."
        )
    return model.eval().to(device), [places[label] for label in LABELS]
