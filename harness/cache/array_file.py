"""The cache's .npy files, each followed by a checksum.

A unit reads thousands of them. `np.load` parses every header anew, which makes it slower on small
files (47 µs against 22 µs for 24 kB, on an AMD EPYC), and it cannot tell that a file's values were
altered.
"""

import io
import math
import mmap
import os
import time
import zlib
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, NamedTuple
from weakref import WeakSet

import numpy as np
from numpy.lib import format as npy

from .files import COARSE_TICK

KEPT_BYTES = 2**12  # a file up to this size, such as a table's row, is read once a process
MAPPED_BYTES = 2**20  # a smaller file is quicker to read than to map
MAX_MAPPED = 64  # each holds a file descriptor, of which macOS allows a process 256
CHECKSUM_BYTES = 4  # a CRC-32 of all before it; `np.load` ignores what follows the values
BLOCK_BYTES = 2**20

_intact: set[tuple[Path, int, int, int]] = set()  # with each file's size and times
_mapped: WeakSet[mmap.mmap] = WeakSet()


class _Layout(NamedTuple):
    shape: tuple[int, ...]
    fortran_order: bool
    dtype: np.dtype

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize


def array_bytes(array: np.ndarray) -> bytes:
    npy.write_array(content := io.BytesIO(), array, version=(1, 0), allow_pickle=False)
    content.write(zlib.crc32(content.getvalue()).to_bytes(CHECKSUM_BYTES))
    return content.getvalue()


def is_intact(path: Path) -> bool:
    """Whether the file is as it was written. A process reads it again only once it has changed."""
    try:
        status = path.stat()
        state = path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        if state in _intact:
            return True
        if not _matches_checksum(path, status.st_size):
            return False
    except FileNotFoundError:
        return False
    if time.time() - status.st_ctime > COARSE_TICK:  # until then, a write may leave the times equal
        _intact.add(state)
    return True


def _matches_checksum(path: Path, size: int) -> bool:
    checksum, length = 0, size - CHECKSUM_BYTES
    with path.open("rb", buffering=0) as file:
        for start in range(0, length, BLOCK_BYTES):
            checksum = zlib.crc32(file.read(min(BLOCK_BYTES, length - start)), checksum)
        return length > 0 and file.read(CHECKSUM_BYTES) == checksum.to_bytes(CHECKSUM_BYTES)


def read_array(path: Path) -> np.ndarray:
    """A private copy: writing to it changes neither the file nor another reader's array.

    A large one is mapped, so only the parts that are used are read, and workers share them.
    """
    kept = _kept(path)
    return _read(path) if kept is None else kept.copy(order="K")


@lru_cache(maxsize=4096)
def _kept(path: Path) -> np.ndarray | None:
    """This cannot go stale, because a path in the cache always has the same content."""
    return _read(path) if path.stat().st_size <= KEPT_BYTES else None


def _read(path: Path) -> np.ndarray:
    with path.open("rb") as file:
        layout = _layout(file)
        content: mmap.mmap | bytearray
        if layout.nbytes >= MAPPED_BYTES and len(_mapped) < MAX_MAPPED:
            content, start = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY), file.tell()
            _mapped.add(content)
        else:
            content, start = bytearray(layout.nbytes), 0
            if file.readinto(content) < layout.nbytes:
                raise ValueError("The array is cut short.")
    shape, fortran_order, dtype = layout
    return np.ndarray(shape, dtype, content, start, order="F" if fortran_order else "C")


def _layout(file: BinaryIO) -> _Layout:
    """Read up to the values, and check that they are all there."""
    start = file.read(npy.MAGIC_LEN + 2)  # the last two bytes are the length of the header
    header = start + file.read(int.from_bytes(start[npy.MAGIC_LEN :], "little"))
    layout = _parsed(header)
    if os.fstat(file.fileno()).st_size != len(header) + layout.nbytes + CHECKSUM_BYTES:
        raise ValueError("The array is cut short.")
    return layout


@lru_cache(maxsize=4096)
def _parsed(header: bytes) -> _Layout:
    """Parsing takes most of `np.load`'s time, and most files have the same header."""
    npy.read_magic(stream := io.BytesIO(header))
    layout = _Layout(*npy.read_array_header_1_0(stream))
    if layout.dtype.hasobject:
        raise ValueError("The array holds objects.")
    return layout
