"""Per-sample features, computed once and shared by every fold, seed and model."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, overload

import numpy as np

from ..atomic import write_atomically
from ..digests import digest, digest_path
from ..errors import BenchError
from ..settings import cache_dir
from ..sources import edits_since_start, engine_digest, source_and_libraries
from ..specs.checkpoint import Checkpoint
from .array_file import array_bytes, is_whole, read_array
from .file_cache import make_files_once
from .samples import digest_input


def cached_features(
    function: Callable[..., np.ndarray], values: Iterable[Any], /, **options: Any
) -> Sequence[np.ndarray]:
    """`function(value, **options)` for each input value, kept on disk and read when used.

    `function` must be defined at the top level of a module, and depend on its arguments alone:
    anything fitted on other samples would carry one fold's test data into another's training.
    """
    if "<" in function.__qualname__ or hasattr(function, "__self__"):
        raise TypeError(f"{function.__qualname__} may hold state that the cache cannot see.")
    key = digest(
        _code_digest(function),
        function.__qualname__,
        {name: _digest_option(value) for name, value in options.items()},
    )
    folder = cache_dir() / "features" / f"{function.__name__}-{key}"
    rows = values if isinstance(values, Sequence) else list(values)
    names = rows.digests() if isinstance(rows, StoredArrays) else map(digest_input, rows)
    paths = [folder / f"{name}.npy" for name in names]

    def write(path: Path, row: int) -> None:
        _store(path, np.asarray(function(rows[row], **options)), function.__name__)

    for _ in make_files_once({path: row for row, path in enumerate(paths)}, write, is_whole):
        pass
    return StoredArrays(paths)


class StoredArrays(Sequence[np.ndarray]):
    def __init__(self, paths: list[Path]) -> None:
        self.paths = paths

    def __len__(self) -> int:
        return len(self.paths)

    @overload
    def __getitem__(self, index: int) -> np.ndarray: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[np.ndarray]: ...
    def __getitem__(self, index: int | slice) -> np.ndarray | Sequence[np.ndarray]:
        if isinstance(index, slice):
            return StoredArrays(self.paths[index])
        try:
            return read_array(self.paths[index])
        except (FileNotFoundError, ValueError) as error:
            raise BenchError(
                "Features were removed from the cache, or damaged, while they were in use. "
                "Repeat the command."
            ) from error

    def digests(self) -> list[str]:
        """A path says all that its array follows from, so none has to be read and hashed."""
        return [digest(path.parent.name, path.name) for path in self.paths]


def _code_digest(function: Callable[..., np.ndarray]) -> str:
    # After an edit, the code that runs here may not be the code on disk: share nothing then.
    edits = edits_since_start(function.__module__)
    return digest(_as_first_called(function), (os.getpid(), edits) if edits else None)


@cache
def _as_first_called(function: Callable[..., np.ndarray]) -> str:
    module = function.__module__
    source, libraries = source_and_libraries(module)
    return digest(module, source, engine_digest(), libraries)


def _digest_option(value: Any) -> str:
    if isinstance(value, Checkpoint):
        return str(value if value.revision else value.pinned())
    return digest_path(value) if isinstance(value, Path) else digest_input(value)


def _store(path: Path, features: np.ndarray, name: str) -> None:
    if features.dtype.kind == "f" and not np.isfinite(features).all():
        raise FloatingPointError(f"{name} gave features that are not finite.")
    write_atomically(path, array_bytes(features), durable=False)
