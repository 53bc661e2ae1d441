"""The base class of a model that is made of other registered models."""

from dataclasses import replace
from typing import Any, ClassVar, TypeVar

import numpy as np

from ..data.inputs import Examples, Inputs
from ..errors import BenchError
from ..specs.base import load
from ..specs.task import Target
from .calling import checked, seeded_model
from .composing import EnsembleParams
from .inner_folds import grouped_folds
from .interface import Model

E = TypeVar("E", bound=EnsembleParams)
Samples = TypeVar("Samples", bound=Inputs)

VALIDATION_FOLDS = 6  # one of them is a member's own validation part


class EnsembleModel(Model[E]):
    """A model that is made of the members in its `EnsembleParams`: implement `fit` and `predict`.

    A member is seeded, and sees only the inputs that it declares, as if it ran alone.

    Parameters
    ----------
    params : EnsembleParams
        The members and their parameters, kept as `self.params`.
    context : Context
        The target, seed and device, kept as `self.context`.

    Examples
    --------
    >>> from harness import EnsembleModel
    >>> class Average(EnsembleModel):
    ...     def fit(self, train, validation):
    ...         self.members = self.fit_members(train, validation)
    ...
    ...     def predict(self, inputs):
    ...         return self.member_predictions(self.members, inputs).mean(axis=1)
    """

    # Whether a member that needs no validation part is given both parts as its training part.
    joins_parts: ClassVar[bool] = True

    def fit_member(
        self,
        key: str,
        train: Examples,
        validation: Examples | None = None,
        *,
        target: Target | None = None,
        step: tuple[int, int] = (0, 1),
    ) -> Model[Any]:
        """A new, fitted instance of the member `key`.

        Without `validation`, a member that needs such a part gets some groups of `train` as one.
        `target` replaces the task's. `step` is (fits done, fits in all), for the progress bar.
        """
        spec, params = self.params.active[key]
        done, fits = step
        context = replace(
            self.context,
            target=target or self.context.target,
            auxiliary={name: self.context.auxiliary[name] for name in params.auxiliary_targets()},
            progress=lambda steps, most: self.context.progress(done * most + steps, fits * most),
            curve=[],
            artifacts={},
        )
        member = seeded_model(load(spec.implementation), params, context)
        if validation is None:
            validation = train.take([])
        if member.needs_validation and not len(validation):
            train, validation = _split_off_validation(train, context.target, spec.name)
        elif not member.needs_validation and self.joins_parts:
            train, validation = train + validation, train.take([])
        member.fit(self.member_inputs(key, train), self.member_inputs(key, validation))
        self.context.device_used = context.device_used or self.context.device_used
        self.context.progress(done + 1, fits)
        return member

    def fit_members(
        self, train: Examples, validation: Examples | None = None, *, step: tuple[int, int] = (0, 1)
    ) -> list[Model[Any]]:
        """Every member, newly fitted. Their learning curves become the ensemble's."""
        keys, (done, rounds) = list(self.params.active), step
        members = [
            self.fit_member(key, train, validation, step=(done * len(keys) + n, rounds * len(keys)))
            for n, key in enumerate(keys)
        ]
        self.context.curve[:] = [
            {"member": number, **epoch}
            for number, member in enumerate(members)
            for epoch in member.context.curve
        ]
        return members

    def member_inputs(self, key: str, samples: Samples) -> Samples:
        """The samples with only the inputs that the member `key` declares."""
        spec = self.params.active[key].spec
        names = [name for name in (*spec.inputs, *spec.optional_inputs) if name in samples]
        return replace(samples, columns={name: samples[name] for name in names})

    def member_predictions(self, members: list[Model[Any]], inputs: Inputs) -> np.ndarray:
        """(samples, members, classes), or (samples, members) for a number."""
        predictions = []
        for key, member in zip(self.params.active, members, strict=True):
            output = member.predict(self.member_inputs(key, inputs))
            try:
                predictions.append(checked(output, self.context.target, len(inputs)))
            except ValueError as error:
                raise ValueError(f"The member {key}: {error}") from error
        return np.stack(predictions, axis=1)

    def held_out_predictions(self, examples: Examples, folds: int) -> tuple[np.ndarray, np.ndarray]:
        """The members' predictions for groups that they have not seen, and those samples' targets.

        A member's validation part comes from the other groups too. The progress bar leaves room
        for one more round of fits.
        """
        splits = grouped_folds(examples, self.context.target, folds, least=2)
        if not splits:
            raise BenchError("Too few groups have each class to predict any of them out of fold.")
        predictions = [
            self.member_predictions(
                self.fit_members(examples.take(fit_rows), step=(done, folds + 1)),
                examples.inputs.take(held_out),
            )
            for done, (fit_rows, held_out) in enumerate(splits)
        ]
        rows = np.concatenate([held_out for _, held_out in splits])
        return np.concatenate(predictions), examples.targets[rows]


def _split_off_validation(
    examples: Examples, target: Target, member: str
) -> tuple[Examples, Examples]:
    folds = grouped_folds(examples, target, VALIDATION_FOLDS)
    if not folds:
        raise BenchError(f"Too few groups have each class to give {member} a validation part.")
    fit_rows, held_out = max(folds, key=lambda fold: _class_count(examples, fold[1], target))
    return examples.take(fit_rows), examples.take(held_out)


def _class_count(examples: Examples, rows: np.ndarray, target: Target) -> int:
    return len(np.unique(examples.targets[rows])) if target.classes else 0
