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
    """The members are weighed by what they predict for groups that they have not learnt from."""

    pool: LogLinearPool | LinearPool

    def fit(self, train: Examples, validation: Examples) -> None:
        examples = train + validation
        folds = self._folds(examples)
        held_out, opinions = [], []
        for done, (learn, hold) in enumerate(folds, start=1):
            members = self._fitted_members(examples.take(learn))
            opinions.append(_opinions(members, examples.inputs.take(hold)))
            held_out.append(examples.targets[hold])
            self.context.progress(done, len(folds) + 1)
        self._fit_pool(np.concatenate(opinions), np.concatenate(held_out))
        self.members = self._fitted_members(examples)

    def predict(self, inputs: Inputs) -> np.ndarray:
        return self.pool.predict(_opinions(self.members, inputs))

    def _folds(self, examples: Examples) -> list[tuple[np.ndarray, np.ndarray]]:
        """A fold that would leave the members with hardly a sample of some class is left out."""
        targets, classes = examples.targets, self.context.target.classes
        count = min(self.params.folds, len(set(examples.groups)))
        splitter = StratifiedGroupKFold(count) if classes else GroupKFold(count)
        folds = [
            (learn, hold)
            for learn, hold in splitter.split(targets, targets, examples.groups)
            if len(hold)
            and (not classes or np.bincount(targets[learn], minlength=len(classes)).min() >= 2)
        ]
        if not folds:
            raise BenchError("Too few groups have each class to weigh the members out of fold.")
        return folds

    def _fitted_members(self, examples: Examples) -> list[Model[Any]]:
        members = []
        for name, params in self.params.given(examples.columns).members().items():
            member = IMPLEMENTATIONS[name](params, replace(self.context))
            member.fit(examples, examples.take([]))  # none has anything to choose on validation
            self.context.device_used = member.context.device_used or self.context.device_used
            members.append(member)
        return members

    def _fit_pool(self, opinions: np.ndarray, targets: np.ndarray) -> None:
        if self.context.target.classes:
            weights = compute_sample_weight("balanced", targets) ** self.params.balance
            self.pool = LogLinearPool().fit(opinions, targets, weights / weights.mean())
        else:
            self.pool = LinearPool().fit(opinions, targets)


def _opinions(members: list[Model[Any]], inputs: Inputs) -> np.ndarray:
    return np.stack([member.predict(inputs) for member in members], axis=1)
