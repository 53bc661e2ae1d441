"""Looking into archives, and unpacking them safely into the cache.

An archive inside an archive counts as a folder of the same name: `all.zip` holds `Z.zip/Z001.txt`.
"""

import gzip
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..cache.files import file_identity, make_folder_once, remembered
from ..digests import digest
from ..errors import BenchError, Problems
from ..settings import cache_dir
from .archive_formats import ARCHIVE_ERRORS, CHUNK, PackedFile, crc_of, is_archive, packed_files

MAX_UNPACKED_BYTES = 200 * 10**9
MAX_FILES = 1_000_000
MAX_NESTING = 4

_CLUTTER = {"__macosx", ".ds_store", ".git", ".ipynb_checkpoints", "lost+found"}


class ArchiveMember(NamedTuple):
    """A file in an archive, with what is needed to recognise a copy of it."""

    name: str
    size: int
    crc: int
    error: str | None


def is_clutter(name: str) -> bool:
    """Whether a path is, or is inside, system clutter such as `__MACOSX` or `.git`."""
    return any(part in _CLUTTER or part.startswith("._") for part in name.lower().split("/"))


def unpacked_dir() -> Path:
    return cache_dir() / "unpacked"


def list_members(archive: Path) -> list[ArchiveMember]:
    """What `archive` holds, without unpacking it."""

    def read() -> list[ArchiveMember]:
        return [ArchiveMember(e.name, e.size, _crc(e), e.error) for e in _Contents(archive)]

    with _as_bench_error(archive):
        return [
            ArchiveMember(*row) for row in remembered("archives-1", file_identity(archive), read)
        ]


def unpack(archive: Path) -> Path:
    """The folder in the cache that holds the archive's present contents."""
    versions = unpacked_dir() / digest(str(archive.resolve()))

    def fill(draft: Path) -> None:
        for outdated in versions.glob("[!.]*"):
            shutil.rmtree(outdated, ignore_errors=True)
        unpack_into(archive, draft)

    with _as_bench_error(archive):
        return make_folder_once(versions / file_identity(archive), fill)


def unpack_into(archive: Path, folder: Path) -> None:
    """Write the archive's files under `folder`, or none of them if one is unsafe."""
    members = list_members(archive)
    problems = Problems(f"{archive} was not unpacked")
    for member in members:
        if member.error:
            problems.add(f"{member.name} {member.error}")
    problems.raise_if_any()

    with _as_bench_error(archive):
        needed = sum(member.size for member in members)
        if needed > shutil.disk_usage(folder).free:
            raise BenchError(
                f"{archive} unpacks to {needed / 10**9:.1f} GB, more than is free in {folder}. "
                "Set BENCH_CACHE_DIR to a folder with more room."
            )
        for entry in _Contents(archive):
            if entry.error:
                raise BenchError(f"{archive} changed while it was being read. Try again.")
            _write(entry, folder / entry.name)


class _Contents:
    """The files of an archive and of the archives in it, counted against the limits."""

    def __init__(self, archive: Path) -> None:
        self.archive = archive
        self.bytes = 0
        self.files = 0

    def __iter__(self) -> Iterator[PackedFile]:
        return self._walk(self.archive, prefix="", depth=1)

    def _walk(self, archive: Path, prefix: str, depth: int) -> Iterator[PackedFile]:
        for entry in packed_files(archive):
            self._count(entry, depth)
            name = prefix + entry.name
            if is_clutter(name) and not entry.error:
                continue
            if entry.error or not is_archive(name):
                yield replace(entry, name=name)
                continue
            with TemporaryDirectory() as scratch, _as_bench_error(self.archive / name):
                inner = Path(scratch, Path(name).name)
                _write(entry, inner)
                yield from self._walk(inner, f"{name}/", depth + 1)

    def _count(self, entry: PackedFile, depth: int) -> None:
        # Neither zipfile nor tarfile reads past an entry's stated size, so it can be trusted.
        self.bytes += entry.size
        self.files += 1
        if self.bytes > MAX_UNPACKED_BYTES or self.files > MAX_FILES or depth > MAX_NESTING:
            raise BenchError(
                f"{self.archive} is past the limits for an archive: "
                f"{MAX_UNPACKED_BYTES // 10**9} GB unpacked, {MAX_FILES:,} files, "
                f"and archives {MAX_NESTING} deep. Unpack what you need, and give that folder."
            )


def _crc(entry: PackedFile) -> int:
    if entry.crc is not None or entry.error:
        return entry.crc or 0
    with entry.open() as file:
        return crc_of(file)


def _write(entry: PackedFile, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # "x": of two files with one name, neither may silently replace the other.
    with entry.open() as source, path.open("xb") as target:
        shutil.copyfileobj(source, target, CHUNK)


@contextmanager
def _as_bench_error(archive: Path) -> Iterator[None]:
    try:
        yield
    except (*ARCHIVE_ERRORS, gzip.BadGzipFile) as error:
        cause = str(error).splitlines()[0].rstrip(":") if str(error) else "it ends early"
        raise BenchError(
            f"{archive} is damaged or incomplete ({cause}). "
            "Download it again, or move it away if it is no part of the corpus."
        ) from error
    except FileExistsError as error:
        name = Path(error.filename).name
        raise BenchError(f"{archive} holds {name} twice. Unpack it yourself.") from error
    except (OSError, NotImplementedError) as error:  # the latter: a rare kind of compression
        raise BenchError(
            f"{archive} cannot be unpacked: {error}. Unpack it yourself, and give that folder."
        ) from error
