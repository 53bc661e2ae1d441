"""Per-sample features, computed once and shared by every fold, seed and model."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, overload

import numpy as np

from ..atomic import write_atomically
from ..digests import digest, digest_path
from ..errors import BenchError
from ..identity import defining_modules, running_code_digest
from ..settings import cache_dir
from ..specs.checkpoint import Checkpoint
from .array_file import array_bytes, is_intact, read_array
from .batches import make_batches_once
from .files import make_files_once
from .input_digest import digest_input

LARGEST_BATCH = 32  # each value holds one of its folder's 256 locks


def cached_features(
    function: Callable[..., np.ndarray], values: Iterable[Any], /, **options: Any
) -> Sequence[np.ndarray]:
    """Compute `function(value, **options)` for each value, once, and keep the results on disk.

    A result is computed again when the value, the options, the code that `function` can run or
    the libraries of that code change, or when its file is damaged.

    Parameters
    ----------
    function
        Returns an array for one value. It must be defined at the top level of a module and depend
        on its arguments alone: anything fitted on other samples would carry one fold's test data
        into another's training.
    values
        One input for each sample: texts, recordings, arrays, or what this function returned.
    **options
        JSON values, arrays, paths and checkpoints. A file counts by its contents.

    Returns
    -------
    Sequence[numpy.ndarray]
        An array for each value, read from disk when it is used.

    Examples
    --------
    >>> def word_lengths(text, limit):
    ...     return np.array([len(word) for word in text.split()[:limit]])
    >>> cached_features(word_lengths, ["a short text"], limit=2)[0]  # doctest: +SKIP
    array([1, 5])
    """
    rows = values if isinstance(values, Sequence) else list(values)
    paths = _paths(function, rows, options)

    def write(path: Path, row: int) -> None:
        _store(path, np.asarray(function(rows[row], **options)), function.__name__)

    for _ in make_files_once({path: row for row, path in enumerate(paths)}, write, is_intact):
        pass
    return StoredArrays(paths)


def cached_batches(
    function: Callable[..., Iterable[np.ndarray]],
    values: Iterable[Any],
    lengths: Callable[[Iterable[Any]], Iterable[int]],
    limit: int,
    /,
    **options: Any,
) -> Sequence[np.ndarray]:
    """As `cached_features`, for a function that is faster on several values at once.

    Parameters
    ----------
    function
        Returns an array for each value of a list. A value's array must not depend on the others,
        beyond rounding.
    values
        One input for each sample.
    lengths
        Gives the length of each value that is not cached yet. A batch's values have one length.
    limit
        The largest total length of a batch. A batch has from 1 to 32 values.
    **options
        As for `cached_features`.

    Returns
    -------
    Sequence[numpy.ndarray]
        An array for each value, read from disk when it is used.

    Examples
    --------
    >>> def letters(texts):
    ...     return np.array([list(text.encode()) for text in texts])
    >>> cached_batches(letters, ["ab", "c"], lambda texts: map(len, texts), 64)[0]  # doctest: +SKIP
    array([97, 98])
    """
    rows = values if isinstance(values, Sequence) else list(values)
    paths = _paths(function, rows, options)
    missing = {path: row for row, path in enumerate(paths) if not is_intact(path)}

    def write(batch: list[Path]) -> None:
        arrays = function([rows[missing[path]] for path in batch], **options)
        # Listed first, so that nothing is stored if their number is wrong.
        for path, array in list(zip(batch, arrays, strict=True)):
            _store(path, np.asarray(array), function.__name__)

    if missing:
        measured = zip(missing, lengths(rows[row] for row in missing.values()), strict=True)
        for _ in make_batches_once(_batches(measured, limit), write, is_intact):
            pass
    return StoredArrays(paths)


def _batches(lengths: Iterable[tuple[Path, int]], limit: int) -> list[list[Path]]:
    """The longest come first, so that the others fit in the memory that those have freed."""
    by_length = defaultdict(list)
    for path, length in sorted(lengths):
        by_length[length].append(path)
    batches = []
    for length, paths in sorted(by_length.items(), reverse=True):
        size = min(max(limit // max(length, 1), 1), LARGEST_BATCH)
        batches += [paths[start : start + size] for start in range(0, len(paths), size)]
    return batches


def _paths(
    function: Callable[..., Any], rows: Sequence[Any], options: dict[str, Any]
) -> list[Path]:
    if "<" in function.__qualname__ or hasattr(function, "__self__"):
        raise TypeError(f"{function.__qualname__} may hold state that the cache cannot see.")
    readers = defining_modules(
        [*options.values(), *([] if isinstance(rows, StoredArrays) else rows)]
    )
    key = digest(
        running_code_digest(function.__module__, *readers, __name__),
        function.__module__,
        function.__qualname__,
        {name: _digest_option(value) for name, value in options.items()},
    )
    folder = cache_dir() / "features" / f"{function.__name__}-{key}"
    names = rows.digests() if isinstance(rows, StoredArrays) else map(_digest_value, rows)
    return [folder / f"{name}.npy" for name in names]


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
        """Each path already identifies its array's code and input, so no array is read."""
        return [digest(path.parent.name, path.name) for path in self.paths]


def _digest_value(value: Any) -> str:
    """A signal's digest leaves out its channels' names, on which a feature may depend."""
    own = digest_input(value)
    return digest(own, channels) if (channels := getattr(value, "channels", ())) else own


def _digest_option(value: Any) -> str:
    if isinstance(value, Checkpoint):
        return str(value if value.revision else value.pinned())
    return digest_path(value) if isinstance(value, Path) else _digest_value(value)


def _store(path: Path, features: np.ndarray, name: str) -> None:
    if features.dtype.kind == "f" and not np.isfinite(features).all():
        raise FloatingPointError(f"{name} gave features that are not finite.")
    write_atomically(path, array_bytes(features), durable=False)
