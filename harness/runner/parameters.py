"""Tying parameters to the contents of what they name."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from ..digests import digest_path
from ..errors import BenchError
from ..specs.checkpoint import Checkpoint
from ..specs.params import Params


def pin(value: Any, pinned: Callable[[Checkpoint], Checkpoint] = Checkpoint.pinned) -> Any:
    """Parameters with every checkpoint at a fixed revision, and every path absolute."""
    match value:
        case Checkpoint():
            return pinned(value)
        case Path():
            if not value.expanduser().exists():
                raise BenchError(f"There is no file {value}.")
            return value.expanduser().resolve()
        case BaseModel():
            return value.model_copy(update=pin(dict(value), pinned))
        case dict():
            return {key: pin(item, pinned) for key, item in value.items()}
        case list() | tuple():
            return type(value)(pin(item, pinned) for item in value)
    return value


def describe(value: Any) -> Any:
    """Pinned parameters as JSON, to key and to publish: a file by its contents, not its path."""
    match value:
        case Checkpoint():
            return str(value)
        case Path() | str() if _names_a_file(value):
            return f"local@{digest_path(Path(value))}"
        case Params():
            return describe(value.stored())
        case BaseModel() | Mapping():
            return {str(key): describe(item) for key, item in dict(value).items()}
        case list() | tuple():
            return [describe(item) for item in value]
        case set() | frozenset():
            return sorted(map(describe, value), key=str)
    return to_jsonable_python(value)


def checkpoints(value: Any) -> Iterator[Checkpoint]:
    match value:
        case Checkpoint():
            yield value
        case BaseModel() | Mapping():
            yield from checkpoints(list(dict(value).values()))
        case list() | tuple():
            for item in value:
                yield from checkpoints(item)


def _names_a_file(value: Path | str) -> bool:
    """Also true of a path in a plain string, as a plugin may not have typed its field `Path`."""
    path = Path(value)
    looks_like_a_path = isinstance(value, Path) or len(path.parts) > 1 or bool(path.suffix)
    try:
        return looks_like_a_path and path.exists()
    except OSError:  # a long text, too long for a name
        return False
