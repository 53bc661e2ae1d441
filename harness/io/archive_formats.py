"""ZIP and tar archives behind one interface: a series of files.

`extractall` is not used. For a ZIP it silently renames a path that escapes, and keeps Windows's
backslashes in names. For a tar it writes links, through which the data filter has been bypassed
(CVE-2025-4517), and it takes an archive that is cut between two files for a whole one.
"""

import posixpath
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO, cast

ARCHIVE_SUFFIX = r"\.(?:zip|tar|tar\.gz|tgz)"
ARCHIVE_ERRORS = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, UnicodeDecodeError)
CHUNK = 2**20

_ZIP_ENCRYPTED = 0x1
_LONGEST_LINK = 4096


@dataclass(frozen=True)
class PackedFile:
    """A file in an archive. `error` says why it must not be unpacked."""

    name: str
    size: int
    open: Callable[[], IO[bytes]]
    crc: int | None = None
    link_to: str | None = None
    error: str | None = None


def is_archive(name: str) -> bool:
    return re.search(rf"{ARCHIVE_SUFFIX}\Z", name, re.IGNORECASE) is not None


def crc_of(file: IO[bytes]) -> int:
    crc = 0
    while chunk := file.read(CHUNK):
        crc = zlib.crc32(chunk, crc)
    return crc


def packed_files(archive: Path) -> Iterator[PackedFile]:
    """The archive's files. A link to one of them comes as a copy, so no link is ever written."""
    # Go by the name: zipfile would accept a tar that holds a ZIP.
    read = _zip_files if archive.suffix.lower() == ".zip" else _tar_files
    with archive.open("rb") as file:
        files: dict[str, PackedFile] = {}
        links = []
        for entry in read(file):
            if _escapes(entry.name) or _escapes(entry.link_to or ""):
                yield replace(entry, error="leads outside the archive")
            elif entry.link_to is not None:
                links.append(entry)
            else:
                files[entry.name] = entry
                yield entry
        for link in links:
            if link.link_to in files:
                yield replace(files[link.link_to], name=link.name)


def _zip_files(file: IO[bytes]) -> Iterator[PackedFile]:
    archive = zipfile.ZipFile(file)
    for info in archive.infolist():
        if info.filename.endswith(("/", "\\")):
            continue
        entry = PackedFile(
            _normalised(info.filename), info.file_size, partial(archive.open, info), info.CRC
        )
        if info.flag_bits & _ZIP_ENCRYPTED:
            entry = replace(entry, error="is encrypted: unpack the archive with its password")
        elif stat.S_ISLNK(info.external_attr >> 16):
            with entry.open() as link:
                entry = replace(
                    entry, link_to=_link_target(entry, link.read(_LONGEST_LINK).decode())
                )
        yield entry


def _tar_files(file: IO[bytes]) -> Iterator[PackedFile]:
    archive = tarfile.open(fileobj=file)  # noqa: SIM115 - it is `file` that needs closing
    for info in archive:
        opener = cast("Callable[[], IO[bytes]]", partial(archive.extractfile, info))
        entry = PackedFile(_normalised(info.name), info.size, opener)
        if info.issym():
            yield replace(entry, link_to=_link_target(entry, info.linkname))
        elif info.islnk():
            yield replace(entry, link_to=_normalised(info.linkname))
        elif info.isfile():
            yield entry
    _check_tar_end(archive)


def _check_tar_end(archive: tarfile.TarFile) -> None:
    """tarfile takes a truncated or damaged header for the end, and skips gzip's checksum."""
    stream = cast("IO[bytes]", archive.fileobj)
    ended_with_a_whole_block = stream.tell() - archive.offset == tarfile.BLOCKSIZE
    rest = iter(partial(stream.read, CHUNK), b"")
    if not ended_with_a_whole_block or any(chunk.strip(b"\0") for chunk in rest):
        raise tarfile.ReadError("its list of files breaks off")


def _normalised(name: str) -> str:
    return posixpath.normpath(name.replace("\\", "/"))


def _link_target(link: PackedFile, target: str) -> str:
    return _normalised(posixpath.join(posixpath.dirname(link.name), target))


def _escapes(name: str) -> bool:
    # Windows has the most ways to start an absolute path, and POSIX's is among them.
    path = PureWindowsPath(name)
    return bool(path.anchor) or ".." in path.parts
