"""What the harness needs to know about one kind of input."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np


class ReadOptions(Protocol):
    """What a user may say about how files are read. `ManifestOptions` is one."""

    @property
    def encoding(self) -> str | None: ...
    @property
    def chat_speaker(self) -> str | None: ...
    @property
    def eeg_channels(self) -> tuple[str, ...]: ...
    @property
    def eeg_rate(self) -> float | None: ...


class Length(NamedTuple):
    unit: str
    measure: Callable[[Any], float]


class Harmonised(NamedTuple):
    """A study's values in one form, what that form is, and those that cannot be brought to it."""

    values: Sequence[Any]
    summary: str
    mismatches: list[tuple[int, str]]  # a value's position, and how it differs


@dataclass(frozen=True, kw_only=True)
class Modality:
    """One kind of input: how it is read, digested, grouped, cut and synthesised.

    Attributes
    ----------
    name
        Its name in `TaskSpec.inputs`, `Sample.inputs` and `Inputs`.
    value_type
        The class of one sample's value. Its digest, from which ids, fingerprints and cache keys
        follow, is the value's `digest` attribute, or else that of the array or JSON value itself.
    synthesise
        Makes a value for the conformance suite from a generator and a class, 0 to 2.
    read_file
        Reads a value from a file. With it, a manifest has a column, and a flag, of this name.
    suffixes
        Those of the files that `read_file` takes.
    read_cell
        Reads a value that is written in the manifest itself, if the column does not name files.
    harmonise
        Brings a manifest's values to one form, so that no model learns how they were recorded.
    traits
        How a value was recorded, such as its format and date, from before it was harmonised.
    is_recording
        Samples with recordings are copies if those are equal, whatever their other inputs.
    copy_key
        What copies in a manifest have in common. By default, the value itself.
    may_recur
        Of a manifest's distinct copy keys, whether each may recur by chance, as "Okay." does.
    near_copies
        Of the others, the positions of pairs that are all but the same.
    cut
        The part of a value between a start and an end in seconds.
    length
        What `bench data audit` measures.
    """

    name: str
    value_type: type
    synthesise: Callable[[np.random.Generator, int], Any]
    read_file: Callable[[Path, ReadOptions], Any] | None = None
    suffixes: tuple[str, ...] = ()
    read_cell: Callable[[str], Any] | None = None
    harmonise: Callable[[Sequence[Any]], Harmonised] | None = None
    traits: Callable[[Any], Mapping[str, str | float]] | None = None
    is_recording: bool = False
    copy_key: Callable[[Any], Any] | None = None
    may_recur: Callable[[Sequence[Any]], Sequence[bool]] | None = None
    near_copies: Callable[[Sequence[Any]], Iterable[tuple[int, int]]] | None = None
    cut: Callable[[Any, float, float], Any] | None = None
    length: Length | None = None
