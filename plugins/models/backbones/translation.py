"""Machine translation with a Marian model, such as those of OPUS-MT."""

import warnings
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import sentencepiece  # noqa: F401  (the tokenizer's; imported so that its version enters the keys)
import torch
from transformers import AutoConfig, MarianMTModel, MarianTokenizer

from harness import BenchError, Checkpoint, UnavailableError, cached_features

from ..features.sentences import sentences_of
from .pretrained import load_pretrained

SENTENCES_AT_ONCE = 16


def translate(
    texts: Sequence[str], checkpoint: Checkpoint, source: str, target: str, device: str
) -> list[str]:
    """Each text whole, sentence by sentence. `source` and `target` are ISO 639-1 codes."""
    options = {"checkpoint": checkpoint, "source": source, "target": target, "device": device}
    return [row.item() for row in cached_features(translation, texts, **options)]


@torch.no_grad()
def translation(
    text: str, checkpoint: Checkpoint, source: str, target: str, device: str
) -> np.ndarray:
    tokenizer, model = _translator(checkpoint, source, target, device)
    sentences, translated = sentences_of(text), []
    for start in range(0, len(sentences), SENTENCES_AT_ONCE):
        batch = sentences[start : start + SENTENCES_AT_ONCE]
        tokens = model.generate(
            **tokenizer(batch, padding=True, return_tensors="pt").to(device),
            do_sample=False,
            max_length=model.config.max_position_embeddings,
        )
        translated += tokenizer.batch_decode(tokens, skip_special_tokens=True)
    return np.array([" ".join(translated)])


@lru_cache(maxsize=2)
def _translator(checkpoint: Checkpoint, source: str, target: str, device: str) -> tuple[Any, Any]:
    location, revision = checkpoint.location, checkpoint.revision
    try:
        # Other translators want the languages named in their input, and only echo it otherwise.
        if (kind := AutoConfig.from_pretrained(location, revision=revision).model_type) != "marian":
            raise BenchError(f"{location} is a {kind} model. A translator must be a Marian one.")
        with warnings.catch_warnings(action="ignore"):  # it recommends a package that it never uses
            tokenizer = MarianTokenizer.from_pretrained(location, revision=revision)
    except (OSError, TypeError, ValueError) as error:  # a TypeError, if a vocabulary is missing
        raise UnavailableError(f"{location} is no whole translation model: {error}") from error
    stated = tokenizer.source_lang, tokenizer.target_lang
    # A longer code may name a whole family of languages.
    if any(a and len(a) == 2 and a != b for a, b in zip(stated, (source, target), strict=True)):
        raise BenchError(
            f"{location} translates {stated[0]} to {stated[1]}, but {source} to {target} is needed."
        )
    return tokenizer, load_pretrained(MarianMTModel, checkpoint).to(device)
