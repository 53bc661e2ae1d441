"""Stacked generalisation (Wolpert 1992)."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold
from sklearn.utils.class_weight import compute_sample_weight

from harness import BenchError, Context, Examples, Inputs, Model

from ..eeg_classical.model import ClassicalModel
from ..layer_probes.text import TextLayersProbe
from ..layer_probes.whisper import WhisperProbe
from ..probes.functionals import FunctionalsProbe
from ..probes.speech import SpeechProbe
from ..probes.text import TextProbe
from ..tfidf.words import WordTfidf
from . import StackedParams
from .pool import LinearPool, LogLinearPool

# Imported, and not loaded from the members' specs, so that their source enters a result's key.
IMPLEMENTATIONS: dict[str, Callable[[Any, Context], Model[Any]]] = {
    "scattering_svm": ClassicalModel,
    "spectral_svm": ClassicalModel,
    "tfidf_logreg": WordTfidf,
    "text_probe": TextProbe,
    "roberta_probe": TextLayersProbe,
    "compare_svm": FunctionalsProbe,
    "speech_probe": SpeechProbe,
    "whisper_probe": WhisperProbe,
}


class Stacked(Model[StackedParams]):
    """The members' weights are fitted on their predictions for held-out groups."""

    pool: LogLinearPool | LinearPool

    def fit(self, train: Examples, validation: Examples) -> None:
        examples = train + validation
        folds = self._folds(examples)
        held_out, predictions = [], []
        for done, (fit_rows, test_rows) in enumerate(folds, start=1):
            members = self._fitted_members(examples.take(fit_rows))
            predictions.append(_member_predictions(members, examples.inputs.take(test_rows)))
            held_out.append(examples.targets[test_rows])
            self.context.progress(done, len(folds) + 1)
        self._fit_pool(np.concatenate(predictions), np.concatenate(held_out))
        self.members = self._fitted_members(examples)

    def predict(self, inputs: Inputs) -> np.ndarray:
        return self.pool.predict(_member_predictions(self.members, inputs))

    def _folds(self, examples: Examples) -> list[tuple[np.ndarray, np.ndarray]]:
        """Grouped folds, without any that has under two training samples of some class."""
        targets, classes = examples.targets, self.context.target.classes
        count = min(self.params.folds, len(set(examples.groups)))
        splitter = StratifiedGroupKFold(count) if classes else GroupKFold(count)
        folds = [
            (fit_rows, test_rows)
            for fit_rows, test_rows in splitter.split(targets, targets, examples.groups)
            if len(test_rows)
            and (not classes or np.bincount(targets[fit_rows], minlength=len(classes)).min() >= 2)
        ]
        if not folds:
            raise BenchError("Too few groups have each class to weigh the members out of fold.")
        return folds

    def _fitted_members(self, examples: Examples) -> list[Model[Any]]:
        members = []
        for name, params in self.params.given(examples.columns).members().items():
            member = IMPLEMENTATIONS[name](params, replace(self.context))
            member.fit(examples, examples.take([]))  # no member selects on validation
            self.context.device_used = member.context.device_used or self.context.device_used
            members.append(member)
        return members

    def _fit_pool(self, predictions: np.ndarray, targets: np.ndarray) -> None:
        if self.context.target.classes:
            weights = compute_sample_weight("balanced", targets) ** self.params.balance
            self.pool = LogLinearPool().fit(predictions, targets, weights / weights.mean())
        else:
            self.pool = LinearPool().fit(predictions, targets)


def _member_predictions(members: list[Model[Any]], inputs: Inputs) -> np.ndarray:
    return np.stack([member.predict(inputs) for member in members], axis=1)
