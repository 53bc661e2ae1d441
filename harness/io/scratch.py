"""Large arrays kept in temporary files, so that they take memory only while they are used."""

import mmap
import os
import tempfile
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

MIN_BYTES = 2**18  # a smaller array stays in memory
MAX_OPEN_FILES = 100  # each mapping holds a file open, and some systems allow only 256

_mappings: weakref.WeakValueDictionary[Path, mmap.mmap] = weakref.WeakValueDictionary()


class _File:
    """Deleted with this object. A pickled copy, as a worker process gets, only borrows it."""

    def __init__(self, values: np.ndarray, remake: Callable[[], np.ndarray]) -> None:
        descriptor, name = tempfile.mkstemp(prefix="bench-")
        self.path, self.remake = Path(name), remake
        self.shape, self.dtype = values.shape, values.dtype
        weakref.finalize(self, _delete, self.path)
        with os.fdopen(descriptor, "wb") as file:
            file.write(np.ascontiguousarray(values).data)

    def load(self) -> np.ndarray:
        with suppress(OSError):  # a worker on another computer does not see the file
            if (mapping := _mappings.get(self.path)) is None:
                with self.path.open("rb") as file:
                    mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                _mappings[self.path] = mapping
            return np.ndarray(self.shape, self.dtype, buffer=mapping)
        return self._remade

    @cached_property
    def _remade(self) -> np.ndarray:
        return np.ascontiguousarray(self.remake())


@dataclass(frozen=True)
class ScratchArray:
    """Columns of a matrix on disk. Its shape, or a part of it, costs no reading of the rest."""

    file: _File
    columns: range

    def part(self, start: int, stop: int) -> "ScratchArray":
        return replace(self, columns=self.columns[start:stop])

    def load(self) -> np.ndarray:
        values = self.file.load()[:, self.columns.start : self.columns.stop]
        if len(_mappings) > MAX_OPEN_FILES:
            values = values.copy()
        values.flags.writeable = False
        return values


def set_aside(values: np.ndarray, remake: Callable[[], np.ndarray]) -> np.ndarray | ScratchArray:
    """The matrix on disk, or as it is if it is small or the disk is full.

    `remake` computes it again wherever its file cannot be read.
    """
    if values.nbytes >= MIN_BYTES:
        with suppress(OSError):
            return ScratchArray(_File(values, remake), range(values.shape[1]))
    return values


def _delete(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
