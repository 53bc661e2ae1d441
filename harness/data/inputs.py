"""Samples as a model sees them: columns of the inputs it declared, and nothing else."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from ..io.audio import Audio
    from ..io.eeg import Signal
    from ..io.turns import Turn
    from ..io.video import Video


@dataclass(frozen=True, eq=False, repr=False)
class Inputs:
    """Samples to predict, as a column for each input that the model declared. They have no target.

    Parameters
    ----------
    ids
        An opaque id for each sample.
    columns
        By input, a value for each sample. Read one as `inputs.text` or `inputs["text"]`.

    Examples
    --------
    >>> inputs = Inputs(["a", "b"], {"text": ["I slept well.", "I cannot sleep."]})
    >>> "audio" in inputs, inputs.take([1]).text
    (False, ['I cannot sleep.'])
    """

    ids: Sequence[str]
    columns: Mapping[str, Sequence[Any]]

    def __len__(self) -> int:
        return len(self.ids)

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def __getitem__(self, name: str) -> Sequence[Any]:
        if name not in self.columns:
            raise LookupError(f"The model reads {name}: add it to the inputs in its ModelSpec.")
        return self.columns[name]

    @property
    def text(self) -> Sequence[str]:
        """A post, or a clean transcript."""
        return self["text"]

    @property
    def spoken(self) -> Sequence[str]:
        """A transcript with its fillers, repetitions and pause marks."""
        return self["spoken"]

    @property
    def turns(self) -> Sequence[Sequence["Turn"]]:
        """Who speaks when in each recording."""
        return self["turns"]

    @property
    def audio(self) -> Sequence["Audio"]:
        return self["audio"]

    @property
    def video(self) -> Sequence["Video"]:
        return self["video"]

    @property
    def eeg(self) -> Sequence["Signal"]:
        return self["eeg"]

    @property
    def features(self) -> np.ndarray:
        """Precomputed features: (samples, features)."""
        return np.stack(self["features"])

    @property
    def dialogue(self) -> Sequence[str]:
        """An opaque name, equal for the turns of one dialogue."""
        return self["dialogue"]

    @property
    def turn_order(self) -> Sequence[float]:
        """A number that sorts a dialogue's turns."""
        return self["turn_order"]

    @property
    def speaker(self) -> Sequence[str]:
        """An opaque name, equal for the samples of one speaker."""
        return self["speaker"]

    @property
    def gender(self) -> Sequence[str]:
        return self["gender"]

    def take(self, rows: Iterable[int]) -> "Inputs":
        """The samples at these positions, in this order."""
        rows = list(rows)
        columns = {name: [column[row] for row in rows] for name, column in self.columns.items()}
        return Inputs([self.ids[row] for row in rows], columns)


@dataclass(frozen=True, eq=False, repr=False)
class Examples(Inputs):
    """Samples to learn from: `Inputs` with targets and groups. `+` concatenates two sets.

    Parameters
    ----------
    ids, columns
        As for `Inputs`.
    targets
        Numbers, or indices into `Target.classes`.
    auxiliary
        The auxiliary targets by name. An unknown class is -1, and an unknown number NaN.
    groups
        An opaque name for each sample's group, for splits that the model makes itself.

    Examples
    --------
    >>> both = train + validation
    >>> pipeline.fit(both.text, both.targets)
    """

    targets: np.ndarray
    auxiliary: Mapping[str, np.ndarray]
    groups: np.ndarray

    @property
    def inputs(self) -> Inputs:
        return Inputs(self.ids, self.columns)

    def take(self, rows: Iterable[int]) -> "Examples":
        rows = list(rows)
        taken = super().take(rows)
        auxiliary = {name: values[rows] for name, values in self.auxiliary.items()}
        return Examples(taken.ids, taken.columns, self.targets[rows], auxiliary, self.groups[rows])

    def __add__(self, other: "Examples") -> "Examples":
        return Examples(
            [*self.ids, *other.ids],
            {name: [*column, *other[name]] for name, column in self.columns.items()},
            np.concatenate([self.targets, other.targets]),
            {name: np.append(own, other.auxiliary[name]) for name, own in self.auxiliary.items()},
            np.concatenate([self.groups, other.groups]),
        )
