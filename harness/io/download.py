"""Downloading an open corpus into the cache. It is kept only if complete and verified."""

import hashlib
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ..cache.files import make_folder_once
from ..errors import BenchError, UnavailableError
from ..settings import cache_dir, offline
from ..specs.download import Download
from .archives import unpack_into
from .files import CorpusFiles

TIMEOUT_SECONDS = 60


def downloaded(corpus: str) -> Path | None:
    """The corpus's folder in the cache, if it has been downloaded."""
    return _folder(corpus) if _folder(corpus).is_dir() else None


def download(corpus: str, downloads: Sequence[Download]) -> Path:
    """The corpus's folder in the cache, downloaded now if need be."""
    addresses = ", ".join(item.url for item in downloads)
    by_hand = f"fetch {addresses} yourself, and give the folder with --data."
    if offline() and not downloaded(corpus):
        raise UnavailableError(
            f"{corpus} has not been downloaded, and BENCH_OFFLINE forbids it. "
            f"Unset BENCH_OFFLINE, or {by_hand}"
        )

    def fill(draft: Path) -> None:
        for item in downloads:
            _fetch(item, draft / item.file_name)
            _verify(item, draft / item.file_name)

    try:
        return make_folder_once(_folder(corpus), fill)
    except (OSError, BenchError) as error:  # requests' errors are OSErrors
        raise UnavailableError(
            f"{corpus} could not be downloaded, and nothing was kept: {error}\n"
            f"Try again, or {by_hand}"
        ) from error


def members_checksum(folder: Path, members: str) -> str:
    """The `sha256` of a `Download` with `members`: of their contents, not their names or order."""
    checksums = sorted(_sha256(file.path) for file in CorpusFiles(folder).find(members))
    return hashlib.sha256("\n".join(checksums).encode()).hexdigest()


def _folder(corpus: str) -> Path:
    return cache_dir() / "corpora" / corpus


def _fetch(item: Download, path: Path) -> None:
    import pooch

    print(f"Downloading {item.url}", file=sys.stderr)
    downloader = pooch.HTTPDownloader(
        progressbar=sys.stderr.isatty(), chunk_size=2**16, timeout=TIMEOUT_SECONDS
    )
    downloader(item.url, str(path), None)


def _verify(item: Download, path: Path) -> None:
    if item.sha256 is None:
        return
    if item.members is None:
        found = _sha256(path)
    else:
        with TemporaryDirectory(dir=path.parent) as scratch:
            unpack_into(path, Path(scratch))
            found = members_checksum(Path(scratch), item.members)
    if found != item.sha256.lower():
        raise BenchError(f"the checksum of {item.file_name} is {found}, not {item.sha256}.")


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
