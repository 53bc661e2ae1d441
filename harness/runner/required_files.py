"""How a run differs from its preset, and whether it only supplies files, such as a lexicon."""

from collections.abc import Iterator
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from ..errors import UnavailableError
from ..specs.checkpoint import Checkpoint
from ..specs.model import Values
from ..specs.params import Params
from .parameters import describe

M = TypeVar("M", bound=BaseModel)


def differences(params: Params, preset: Params, described: Values) -> Values:
    """The parameters that are not the preset's, as `described`, under the keys of `--set`."""
    found = {}
    for path, value, *_ in _changes(params, preset):
        # `Params.stored` may omit a value that is its class's default, though not the preset's.
        stored = reduce(getitem, path[:-1], described)
        found[".".join(path)] = stored[path[-1]] if path[-1] in stored else describe(value)
    return found


def only_supplies(params: Params, preset: Params) -> bool:
    """Whether each difference is a file that the preset leaves open, and cannot do without."""
    changes = list(_changes(params, preset))
    return (
        bool(changes)
        and all(usual is None and _is_a_file(value) for _, value, usual, _ in changes)
        and all(_is_unavailable(undone) for *_, undone in changes)
    )


def _changes(params: M, preset: M) -> Iterator[tuple[list[str], object, object, M]]:
    """Each change, however deep: its path, its value, the preset's, and `params` without it."""
    baseline = params.baseline(preset) if isinstance(params, Params) else dict(preset)
    for name, value in params:
        usual = baseline[name]
        if isinstance(value, BaseModel) and type(value) is type(usual):
            for path, inner, inner_usual, undone in _changes(value, usual):
                yield [name, *path], inner, inner_usual, params.model_copy(update={name: undone})
        elif value != usual:
            yield [name], value, usual, params.model_copy(update={name: usual})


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
