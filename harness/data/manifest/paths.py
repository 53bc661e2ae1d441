"""Finding the files that a manifest names, also if it was written on another system."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path, PureWindowsPath

from ...errors import BenchError

_LONGEST_PATH = 1024
_CELLS_TRIED = 200
_EXTENSION = r"\.[A-Za-z][A-Za-z\d]{1,7}"
# A name with an extension; a path with one, and a few spaces; a path with a number in it.
_PATH = re.compile(
    rf"[\w.-]+{_EXTENSION}|(?=.*\d)(\w+ ){{1,2}}\w+{_EXTENSION}"
    rf"|(?=.*[/\\])(\S+ ){{0,3}}[^\s.]+{_EXTENSION}"
    r"|(?=.*[A-Za-z].*\d)[!-.0-~]*[/\\][!-~]+"
)


class Folder:
    """Resolves a manifest's paths, whatever their slashes and letter case."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._children = cache(_children_by_spelling)

    def find(self, cell: str) -> Path:
        """The file at a path from this folder. The caller says which cell an error is about."""
        if len(cell) > _LONGEST_PATH or "\0" in cell:
            raise BenchError("is not the path of a file")
        written = Path(cell.replace("\\", "/"))
        if PureWindowsPath(cell).drive and not written.is_absolute():
            raise BenchError("is a Windows drive's path: write it from the manifest's folder")
        path = self.root
        try:
            for part in written.parts:
                path = self._child(path, part)
            if not path.is_file():
                raise BenchError("is a folder, not a file")
        except OSError as error:
            raise BenchError(f"cannot be read: {error.strerror}") from error
        return path

    def holds_paths(self, cells: Sequence[str], suffixes: tuple[str, ...]) -> bool:
        """Whether most of the cells name files, of whatever kind, and whether or not they exist."""
        spread = sorted(cells)[:: len(cells) // _CELLS_TRIED + 1]
        paths = sum(
            cell.lower().endswith(suffixes) or bool(_PATH.fullmatch(cell)) or self._has(cell)
            for cell in spread
        )
        return 2 * paths > len(spread)

    def _has(self, cell: str) -> bool:
        with suppress(BenchError):
            return bool(self.find(cell))
        return False

    def _child(self, folder: Path, name: str) -> Path:
        if (folder / name).exists():
            return folder / name
        # Windows and macOS would find it in another letter case.
        alike = self._children(folder).get(_spelling(name), [])
        if len(alike) != 1:
            raise BenchError(f"does not exist: there is no {name} in {folder}")
        return alike[0]


def _children_by_spelling(folder: Path) -> dict[str, list[Path]]:
    children: dict[str, list[Path]] = {}
    for child in folder.iterdir():
        children.setdefault(_spelling(child.name), []).append(child)
    return children


def _spelling(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
