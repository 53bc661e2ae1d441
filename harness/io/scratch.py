"""Large arrays kept in temporary files, so that they take memory only while they are used."""

import mmap
import os
import tempfile
import weakref
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..errors import BenchError

MIN_BYTES = 2**18  # a smaller array stays in memory
MAX_OPEN_FILES = 100  # each mapping holds a file open, and some systems allow only 256

_mappings: weakref.WeakValueDictionary[Path, mmap.mmap] = weakref.WeakValueDictionary()


class _File:
    """Deleted with this object. A pickled copy, as a worker process gets, only borrows it."""

    def __init__(self, values: np.ndarray) -> None:
        descriptor, name = tempfile.mkstemp(prefix="bench-")
        self.path = Path(name)
        weakref.finalize(self, _delete, self.path)
        self.shape, self.dtype = values.shape, values.dtype
        with os.fdopen(descriptor, "wb") as file:
            file.write(np.ascontiguousarray(values).data)

    def __deepcopy__(self, memo: object) -> "_File":
        return self

    def mapped(self) -> np.ndarray:
        if (mapping := _mappings.get(self.path)) is None:
            try:
                with self.path.open("rb") as file:
                    mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            except FileNotFoundError:
                raise BenchError(
                    "A recording's temporary copy was deleted while it was in use. "
                    "Run the command again."
                ) from None
            _mappings[self.path] = mapping
        return np.ndarray(self.shape, self.dtype, buffer=mapping)


@dataclass(frozen=True)
class ScratchArray:
    """Columns of a matrix on disk. Its shape, or a part of it, costs no reading of the rest."""

    file: _File
    columns: range

    def part(self, start: int, stop: int) -> "ScratchArray":
        return replace(self, columns=self.columns[start:stop])

    def load(self) -> np.ndarray:
        values = self.file.mapped()[:, self.columns.start : self.columns.stop]
        if len(_mappings) > MAX_OPEN_FILES:
            values = values.copy()
            values.flags.writeable = False
        return values


def set_aside(values: np.ndarray) -> np.ndarray | ScratchArray:
    """The matrix on disk, or as it is if it is small or the disk is full."""
    if values.nbytes >= MIN_BYTES:
        with suppress(OSError):
            return ScratchArray(_File(values), range(values.shape[1]))
    return values


def _delete(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
