"""Writing a saved model's folder atomically. Only an earlier saved model is ever replaced."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import BenchError
from .card import CARD, read_card

FILE_MANAGER_FILES = {".DS_Store", "Thumbs.db"}


def check_replaceable(folder: Path) -> None:
    if not folder.exists():
        return
    advice = "Choose a new or empty folder for --out."
    if not folder.is_dir():
        raise BenchError(f"{folder} is a file. {advice}")
    try:
        own = {CARD, *read_card(folder).files}
    except BenchError:
        own = set()
    paths = (path for path in folder.iterdir() if path.name not in FILE_MANAGER_FILES)
    if others := sorted(path.name for path in paths if path.name not in own or path.is_dir()):
        raise BenchError(f"{folder} holds {others[0]}, which `bench fit` did not write. {advice}")


@contextmanager
def draft_of(folder: Path) -> Iterator[Path]:
    """An empty folder, which replaces `folder` unless the block raises."""
    folder = folder.resolve()
    check_replaceable(folder)
    stem = f".{folder.name}.{uuid.uuid4().hex[:8]}"
    draft, earlier = folder.with_name(f"{stem}.partial"), folder.with_name(f"{stem}.earlier")
    draft.mkdir(parents=True)
    try:
        yield draft
        check_replaceable(folder)  # again, as training takes long
        if folder.exists():
            folder.rename(earlier)
        draft.rename(folder)
    finally:
        if earlier.exists() and not folder.exists():
            earlier.rename(folder)
        for leftover in (draft, earlier):
            shutil.rmtree(leftover, ignore_errors=True)
