"""What a task's loader yields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ..io.synthetic import SYNTHETIC_MARK

Label = str | float | None  # a class name, a number, or unknown


@dataclass(frozen=True)
class Sample:
    """One labelled sample, as a task's loader yields it.

    Parameters
    ----------
    inputs
        Each of the task's inputs, by name.
    target
        A class name or a number. None only for a test sample whose label is withheld.
    group
        The speaker, author or post, which is kept on one side of a split.
    split, fold
        Its part of the official split, and its official fold.
    auxiliary
        Its labels for the task's auxiliary targets, by name.
    origin
        Its file or row, for messages. It is never stored, and never shown to a model.
    attributes
        The speaker's gender and age, as the corpus writes them. They are for `bench analyze` and
        the input `demographics`, and reach no stored result or fingerprint.
    only
        "train" if it is learnt from and never scored, "test" if it is scored and never learnt from.
    tie
        A name shared by overlapping cuts of one recording. They are kept on one side even by an
        ungrouped protocol.
    person
        Who it is of, if people are what is scored. The predictions for one person's samples are
        averaged, so those must have the same target. They are kept on one side too.
    recording
        How it was recorded, where its inputs cannot show that: by name, such as "number of
        channels" or "recording date", a number or a word. It is for the input `recording`.
    name
        What its owner calls it, for `bench predictions`. Like `origin`, it is never stored.
    ratings
        The class that each of its raters chose. `bench data audit` measures how far they agree.

    Examples
    --------
    >>> Sample({"text": "I slept well."}, "control", group="s01", origin="posts.csv, row 2")
    """

    inputs: Mapping[str, Any]
    target: Label
    group: str | None = None
    split: Literal["train", "validation", "test"] | None = None
    fold: int | None = None
    auxiliary: Mapping[str, Label] = field(default_factory=dict)
    origin: str = ""
    attributes: Mapping[str, str] = field(default_factory=dict)
    only: Literal["train", "test"] | None = None
    tie: str | None = None
    person: str | None = None
    recording: Mapping[str, str | float] = field(default_factory=dict)
    name: str = ""
    ratings: tuple[str, ...] = ()

    @property
    def synthetic(self) -> bool:
        return any(
            SYNTHETIC_MARK in value
            if isinstance(value, str)
            else getattr(value, "synthetic", False)
            for value in self.inputs.values()
        )
