"""Caching what is computed from a file, and sharing that work between processes."""

import json
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from ..atomic import write_atomically
from ..digests import digest
from ..identity import running_code_digest
from ..settings import cache_dir

T = TypeVar("T")

FINE_TICK = 0.02  # seconds: the step of a file system's clock, at most
COARSE_TICK = 2.0  # the step of one that keeps whole seconds


def file_identity(path: Path) -> str:
    """A key that changes whenever the file does, found without reading it."""
    status = path.stat()
    changed = max(status.st_mtime_ns, status.st_ctime_ns)
    tick = FINE_TICK if changed % 10**9 else COARSE_TICK
    age = time.time() - changed / 10**9
    if 0 <= age < tick:
        # A second write within this tick would leave the times as they are, so wait for it to end.
        time.sleep(tick - age)
        status = path.stat()
    times = (status.st_mtime_ns, status.st_ctime_ns)
    return digest(str(path.resolve()), status.st_ino, status.st_size, times)


def remembered(topic: str, key: str, compute: Callable[[], Any]) -> Any:
    """The JSON value that `compute` returns, cached while `key` and its code stay the same.

    joblib's `Memory` would store pickles, and sees a change only in the function's own text.
    """
    name = digest(key, running_code_digest(compute.__module__))
    note = cache_dir() / "notes" / topic / f"{name}.json"
    with suppress(OSError, ValueError):
        return json.loads(note.read_bytes())
    content = json.dumps(compute())
    with suppress(OSError):  # a full or read-only cache only costs time
        write_atomically(note, content, durable=False)
    return json.loads(content)


def make_files_once(
    wanted: Mapping[Path, T], write: Callable[[Path, T], None], is_whole: Callable[[Path], bool]
) -> Iterator[T]:
    """Have `write` make each file, and yield its value once it is there.

    Processes that want the same files share them out: each skips those that another is
    making, and waits for them last. A process that dies releases its locks.
    """
    skipped = []

    def make(path: Path, *, wait: bool) -> bool:
        if is_whole(path):
            return True
        # Names are hashes, so 256 locks serve a folder of any size.
        with locked(path.with_name(f".{path.name[:2]}.lock"), wait=wait) as mine:
            if mine and not is_whole(path):
                write(path, wanted[path])
            return mine

    for path, value in wanted.items():
        if make(path, wait=False):
            yield value
        else:
            skipped.append(path)
    for path in skipped:
        make(path, wait=True)
        yield wanted[path]


def make_folder_once(folder: Path, fill: Callable[[Path], None]) -> Path:
    """Have `fill` write a draft, which becomes `folder` when whole. Other processes wait for it."""
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with locked(_beside(folder, "lock")):
            if not folder.is_dir():
                with _empty_folder(_beside(folder, "partial")) as draft:
                    fill(draft)
                    write_atomically(_beside(folder, "made"), _listing(draft), durable=False)
                    draft.rename(folder)
    return folder


def is_as_made(folder: Path) -> bool:
    """Whether `make_folder_once` made it, and its files have not changed since."""
    mark = _beside(folder, "made")
    if folder.is_symlink() or not (folder.is_dir() and mark.is_file()):
        return False
    return mark.read_bytes() == _listing(folder).encode()


def remove_folder(folder: Path) -> None:
    """Undo `make_folder_once` in one step, so that no reader sees it half removed."""
    with locked(_beside(folder, "lock")), _empty_folder(_beside(folder, "partial")) as draft:
        folder.rename(draft / folder.name)
        _beside(folder, "made").unlink()


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[bool]:
    """Whether this process holds the lock. The system frees it when a process dies."""
    from filelock import FileLock, Timeout  # slow to import, and reading needs no lock

    lock = FileLock(path)
    with suppress(Timeout):
        lock.acquire(blocking=wait)
    try:
        yield lock.is_locked
    finally:
        lock.release()


def _beside(folder: Path, suffix: str) -> Path:
    return folder.with_name(f".{folder.name}.{suffix}")


def _listing(folder: Path) -> str:
    paths = (path for path in folder.rglob("*") if not path.is_dir())
    return digest({path.relative_to(folder).as_posix(): path.lstat().st_mtime_ns for path in paths})


@contextmanager
def _empty_folder(folder: Path) -> Iterator[Path]:
    shutil.rmtree(folder, ignore_errors=True)  # left by a process that was killed
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
