"""Telling a file that a preset requires, such as a lexicon, from a change to the preset."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from ..errors import UnavailableError
from ..specs.checkpoint import Checkpoint
from ..specs.params import Params

M = TypeVar("M", bound=BaseModel)


def only_supplies(params: Params, preset: Params) -> bool:
    """Whether each difference is a file that the preset leaves open, and cannot do without."""
    changes = list(_changes(params, preset))
    return (
        bool(changes)
        and all(usual is None and _is_a_file(value) for value, usual, _ in changes)
        and all(_is_unavailable(undone) for *_, undone in changes)
    )


def _changes(params: M, preset: M) -> Iterator[tuple[object, object, M]]:
    """Each changed value, however deep; the preset's; and `params` with that one change undone."""
    for name, value in params:
        usual = getattr(preset, name)
        if isinstance(value, BaseModel) and type(value) is type(usual):
            for inner, inner_usual, undone in _changes(value, usual):
                yield inner, inner_usual, params.model_copy(update={name: undone})
        elif value != usual:
            yield value, usual, params.model_copy(update={name: usual})


def _is_a_file(value: object) -> bool:
    """Where word vectors are asked for, an encoder's name or folder is a substitute."""
    if isinstance(value, Checkpoint):
        return Path(value.location).expanduser().is_file()
    return isinstance(value, Path)


def _is_unavailable(params: Params) -> bool:
    try:
        params.check_available()
    except UnavailableError:
        return True
    return False
