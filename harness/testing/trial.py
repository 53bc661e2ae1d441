"""A model under test, on a handful of synthetic samples."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..data.inputs import Examples, Inputs
from ..data.synthetic_examples import make_examples
from ..models.calling import checked, seeded_model
from ..models.interface import Context, Model
from ..registry import installed
from ..runner.parameters import pin
from ..specs.base import load
from ..specs.model import ModelSpec
from ..specs.task import Target
from .offline import offline, refuse_hub_checkpoints

THREE_CLASSES = Target(name="level", classes=("low", "middle", "high"))
TWO_CLASSES = Target(name="state", classes=("well", "ill"), positive="ill")
NUMBER = Target(name="score")

TRAIN, VALIDATION, TEST = range(18), range(18, 24), range(24, 30)


class Trial:
    """A model under test: its smoke profile on 30 synthetic samples, with no network.

    Parameters
    ----------
    spec
        The model.
    target
        What to predict. By default two classes or, if the model cannot classify, a number.
    **overrides
        Parameter values that replace those of the smoke profile.

    Examples
    --------
    >>> trial = Trial(get_model("tfidf_logreg"))
    >>> trial.predict().shape
    (6, 2)
    """

    def __init__(self, spec: ModelSpec, target: Target | None = None, **overrides: Any) -> None:
        params = spec.resolve(profile="smoke", overrides=overrides)
        # An ensemble of other members than its preset's has other inputs and targets.
        self.spec = spec = spec.composed(params) if spec.member_choice(overrides) else spec
        self.target = target or (TWO_CLASSES if "classification" in spec.targets else NUMBER)
        self.overrides = overrides
        refuse_hub_checkpoints(params)
        self.params = pin(params)
        offered = {t.name: t for task in installed().tasks for t in task.auxiliary}
        self.auxiliary = {
            name: offered.get(name, TWO_CLASSES) for name in self.params.auxiliary_targets()
        }
        self.test = self.examples(TEST).inputs

    def examples(self, numbers: Sequence[int]) -> Examples:
        """The synthetic samples with these numbers."""
        inputs = (*self.spec.inputs, *self.spec.optional_inputs)
        return make_examples(numbers, inputs, self.target, self.auxiliary)

    @offline()
    def new_model(self, seed: int = 0) -> Model[Any]:
        """A model that is not fitted yet."""
        context = Context(self.target, self.auxiliary, seed, language="en")
        return seeded_model(load(self.spec.implementation), self.params, context)

    @offline()
    def fit(self, model: Model[Any] | None = None, train: Sequence[int] = TRAIN) -> Model[Any]:
        """Fit `model`, by default a new one, on the samples numbered `train`."""
        model = model or self.new_model()
        model.fit(self.examples(train), self.examples(VALIDATION))
        return model

    @cached_property
    def fitted(self) -> Model[Any]:
        """One fitted model, shared by the checks that only predict."""
        return self.fit()

    @offline()
    def predict(self, inputs: Inputs | None = None, model: Model[Any] | None = None) -> np.ndarray:
        """Validated predictions: by default of `fitted`, on the test samples."""
        inputs = inputs or self.test
        return checked((model or self.fitted).predict(inputs), self.target, len(inputs))
