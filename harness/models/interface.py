"""The interface that a model implements, and the context that it is given."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from ..data.inputs import Examples, Inputs
from ..specs.params import Params
from ..specs.task import Target
from .devices import choose_device, make_repeatable

P = TypeVar("P", bound=Params)


@dataclass
class Context:
    """What a model is told about its fold and seed, and where it leaves curves and files.

    The harness makes one for each fit. Make your own to try a model out, or for a sub-model.

    Parameters
    ----------
    target : Target
        What to predict.
    auxiliary : mapping of str to Target
        The auxiliary targets that the model's parameters ask for.
    seed : int
        The seed for every random generator that the model makes.
    language : str, optional
        The corpus's ISO 639-1 code, if known.
    requested_device : str
        The device that the user asked for. Compute on `device`.
    progress : callable
        Call it with the steps done and the most steps that the fit can take.
    scratch : Path, optional
        A folder that survives an interruption, and is removed once the result is stored.

    Attributes
    ----------
    curve : list of dict
        The learning curve, one entry an epoch.
    artifacts : dict of str to str
        Text files to store beside the result, by file name. They are never published.
    fallbacks : dict of str to str
        By sample id, what `predict` missed in an input and did without, such as "no face". The
        scores are labelled with the count, and `bench predict` names the files.

    Examples
    --------
    >>> from harness import Context, Target
    >>> context = Context(Target(name="state", classes=("well", "ill")), seed=1)
    >>> context.target.width
    2
    """

    target: Target
    auxiliary: Mapping[str, Target] = field(default_factory=dict)
    seed: int = 0
    language: str | None = None
    requested_device: str = "cpu"
    progress: Callable[[int, int], None] = lambda steps_done, steps_at_most: None
    scratch: Path | None = None

    curve: list[dict[str, float]] = field(default_factory=list)
    artifacts: dict[str, str] = field(default_factory=dict)
    device_used: str | None = None
    scratch_files: list[Path] = field(default_factory=list)  # shared with copies of this context
    fallbacks: dict[str, str] = field(default_factory=dict)  # likewise

    def scratch_file(self, name: str) -> Path | None:
        """A new path in `scratch`. A unit that starts again gets the same paths, in order."""
        if self.scratch is None:
            return None
        self.scratch_files.append(self.scratch / f"{len(self.scratch_files)}-{name}")
        return self.scratch_files[-1]

    @property
    def device(self) -> str:
        """The torch device. Chosen on first use, so that a classical model never imports torch."""
        if self.device_used is None:
            self.device_used = choose_device(self.requested_device)
            make_repeatable(self.device_used)
        return self.device_used


class Model(ABC, Generic[P]):
    """The base class of every model: implement `fit` and `predict`.

    A new instance is made for each fold and seed, after the global random generators are seeded.

    Parameters
    ----------
    params : Params
        The model's parameters, kept as `self.params`.
    context : Context
        The target, seed and device, kept as `self.context`.

    Examples
    --------
    >>> import numpy as np
    >>> from harness import Model
    >>> class MeanScore(Model):
    ...     def fit(self, train, validation):
    ...         self.mean = train.targets.mean()
    ...
    ...     def predict(self, inputs):
    ...         return np.full(len(inputs), self.mean)
    """

    def __init__(self, params: P, context: Context) -> None:
        self.params = params
        self.context = context

    @property
    def needs_validation(self) -> bool:
        """Whether `fit` needs a validation part. If not, an ensemble may give it an empty one."""
        return True

    @abstractmethod
    def fit(self, train: Examples, validation: Examples) -> None:
        """Train. A model that selects nothing on `validation` may train on it too."""

    @abstractmethod
    def predict(self, inputs: Inputs) -> np.ndarray:
        """Probabilities, (samples, classes); or for regression, values, (samples,).

        A sample's prediction must not depend on the other samples, unless the spec says that the
        model is `transductive`.
        """
