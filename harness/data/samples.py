"""What a task's loader yields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from ..digests import digest, digest_bytes
from .synthetic import SYNTHETIC_MARK

Label = str | float | None  # a class name, a number, or unknown


@dataclass(frozen=True)
class Sample:
    inputs: Mapping[str, Any]  # each of the task's inputs, by name
    target: Label
    group: str | None = None  # the speaker, author or post: kept on one side of a split
    split: Literal["train", "validation", "test"] | None = None  # the official one
    fold: int | None = None  # the official one
    auxiliary: Mapping[str, Label] = field(default_factory=dict)
    origin: str = ""  # its file or row, for messages; never stored, and never shown to a model
    # The speaker's gender and age, as the corpus writes them. They serve `bench analyze` alone, and
    # reach no model, stored result or fingerprint.
    attributes: Mapping[str, str] = field(default_factory=dict)
    # "train": learnt from and never scored. "test": scored and never learnt from.
    only: Literal["train", "test"] | None = None
    # Shared by overlapping cuts of one recording: kept on one side even by an ungrouped protocol.
    tie: str | None = None

    @property
    def synthetic(self) -> bool:
        return any(
            SYNTHETIC_MARK in value
            if isinstance(value, str)
            else getattr(value, "synthetic", False)
            for value in self.inputs.values()
        )


def digest_input(value: Any) -> str:
    """Hash an input: a recording (anything with a `digest`), an array, or a JSON value."""
    if isinstance(value, np.ndarray):
        return digest(value.shape, digest_bytes(value.astype("<f8").tobytes()))
    return getattr(value, "digest", None) or digest(value)
