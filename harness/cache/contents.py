"""Listing and pruning bench's own entries in the cache folder, which may hold other files too.

A library's store, such as diskcache, would keep corpora and features behind its own index, where
loaders could not open them as folders, and could not spare the user's own files.
"""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..digests import LENGTH
from ..settings import cache_dir, config_dir, data_dir
from .files import is_as_made, remove_folder

SECONDS_A_DAY = 86_400

_HASH = f"[0-9a-f]{{{LENGTH}}}"
_LEFTOVER = re.compile(rf"\.(?:[0-9a-f]{{2}}\.lock|{_HASH}\.partial)")


@dataclass(frozen=True)
class CacheEntry:
    """A file or folder that is made, and removed, as a whole."""

    path: Path
    size: int  # bytes
    made: float  # seconds since the epoch

    @property
    def days_old(self) -> float:
        return (time.time() - self.made) / SECONDS_A_DAY

    def remove(self) -> None:
        with suppress(FileNotFoundError):  # another command is pruning too
            if self.path.is_dir():
                remove_folder(self.path)
            else:
                self.path.unlink()


@dataclass(frozen=True)
class Kind:
    folder: str
    cost: str  # what it takes to get it again
    find: Callable[[Path], Iterator[Path]]
    expensive: bool = False  # pruned only if named

    def entries(self) -> list[CacheEntry]:
        protected, entries = _corpus_folders(), []
        for path in self.find(cache_dir().resolve() / self.folder):
            with suppress(FileNotFoundError):  # a draft that a run has just finished
                if not (path.is_dir() and path.resolve() in protected):
                    entries.append(_entry(path))
        return entries

    def prune(self, entries: list[CacheEntry]) -> None:
        for entry in entries:
            entry.remove()
        for folder in {entry.path.parent for entry in entries}:
            _remove_if_empty(folder)


def _files(pattern: str, root: Path) -> Iterator[Path]:
    """The files whose path matches `pattern`. It has a hash in it, so no user's file does."""
    for path in root.glob("/".join("*" for _ in pattern.split("/"))):
        if re.fullmatch(pattern, path.relative_to(root).as_posix()) and path.is_file():
            yield path


def _folders(pattern: str, root: Path) -> Iterator[Path]:
    return filter(is_as_made, root.glob(pattern))


KINDS = {
    "features": Kind(
        "features",
        "computed by the next run that needs them; a frozen encoder reads the corpus once more",
        partial(_files, rf"\w+-{_HASH}/{_HASH}\.npy"),
    ),
    "transcripts": Kind(
        "transcripts",
        "Whisper transcribes each recording again, which can take hours. If its words then differ, "
        "as they may on another device, the models that read them are trained again",
        partial(_files, rf"{_HASH}/{_HASH}\.txt"),
        expensive=True,
    ),
    "downloads": Kind(
        "corpora",
        "downloaded again in full, which needs the network and the corpus still to be on offer",
        partial(_folders, "*"),
        expensive=True,
    ),
    "unpacked": Kind("unpacked", "unpacked again from its archive", partial(_folders, "*/*")),
    "embedded-audio": Kind(
        "embedded-audio", "copied out of its data set again", partial(_files, _HASH)
    ),
    "decoded-audio": Kind(
        "decoded", "decoded again when an excerpt is read", partial(_files, rf"{_HASH}\.f32")
    ),
    "notes": Kind(
        "notes",
        "each recording and archive is checked once more",
        partial(_files, rf"[a-z]+-\d+/{_HASH}\.json"),
    ),
    "checks": Kind(
        "checks", "made again by `bench plugin check`", partial(_files, rf"{_HASH}\.(wav|mp4)")
    ),
}


def _entry(path: Path) -> CacheEntry:
    files = filter(Path.is_file, path.rglob("*")) if path.is_dir() else [path]
    return CacheEntry(path, sum(file.stat().st_size for file in files), path.stat().st_mtime)


def _corpus_folders() -> set[Path]:
    """The user's corpus folders and their parents, which are kept even if bench made them."""
    records = (config_dir() / "corpora").glob("[!.]*")
    places = [Path(record.read_text(encoding="utf-8")) for record in records]
    if folder := data_dir():
        places += folder.glob("*")
    return {around for place in map(Path.resolve, places) for around in (place, *place.parents)}


def _remove_if_empty(folder: Path) -> None:
    """Remove a folder of features or transcripts in which only locks and drafts are left."""
    with suppress(OSError):  # a run is filling it again
        left = list(folder.iterdir())
        if re.search(f"{_HASH}$", folder.name) and all(_LEFTOVER.fullmatch(p.name) for p in left):
            for path in left:
                path.unlink()
            folder.rmdir()
