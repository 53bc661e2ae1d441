"""The prediction that is being explained, and how to ask the model about altered samples."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self
from unittest.mock import patch

import numpy as np
import regex

from ..io.words import WORD as WORD
from ..saved.inputs import Values, as_separate_dialogues, other_turns
from ..saved.loading import SavedModel

TEXTS = ("spoken", "text")  # the fuller one first
SIGNALS = ("audio", "eeg")
CHUNK = 250  # samples whose features are on disk at a time


@dataclass(frozen=True)
class Subject:
    saved: SavedModel
    values: Values
    others: Sequence[Values] = ()  # that its prediction depends on; they stay as they are

    @classmethod
    def among(
        cls, saved: SavedModel, values: Values, samples: Sequence[Values], output: np.ndarray
    ) -> Self:
        """With as many of the `samples` as it takes to predict `output`, as it did among them.

        That is its dialogue, unless the model also reads its speakers' other samples.
        """
        subject = cls(saved, values, other_turns(values, samples))
        if "speaker" not in values or np.allclose(subject.output, output, atol=1e-4):
            return subject
        return cls(saved, values, [sample for sample in samples if sample is not values])

    @cached_property
    def output(self) -> np.ndarray:
        return self._predict([self.values])[0]

    @property
    def text_name(self) -> str | None:
        """The input whose words are shown."""
        return next((name for name in TEXTS if name in self.values), None)

    @property
    def text(self) -> str:
        return self.values[self.text_name] if self.text_name else ""

    @cached_property
    def words(self) -> list[regex.Match[str]]:
        return list(WORD.finditer(self.text))

    def scores(self, changes: Sequence[Values]) -> np.ndarray:
        """With each change made: the probability of the class first predicted, or the value."""
        outputs = []
        for start in range(0, len(changes), CHUNK):
            altered = [{**self.values, **change} for change in changes[start : start + CHUNK]]
            with temporary_cache():
                outputs.append(self._predict(altered))
        output = np.concatenate(outputs)
        return output[:, self.output.argmax()] if output.ndim == 2 else output

    def _predict(self, variants: Sequence[Values]) -> np.ndarray:
        return self.saved.predict(as_separate_dialogues(variants, self.others))[
            :: 1 + len(self.others)
        ]


@contextmanager
def temporary_cache() -> Iterator[Path]:
    """An empty cache for the block: features of altered samples would fill the user's disk."""
    with TemporaryDirectory() as folder, patch.dict(os.environ, BENCH_CACHE_DIR=folder):
        yield Path(folder)
