"""Finding a corpus's files however the user keeps them: nested, renamed or still packed."""

import filecmp
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from ..errors import BenchError, Problems
from .archive_formats import ARCHIVE_SUFFIX, crc_of, is_archive
from .archives import ArchiveMember, is_clutter, list_members, unpack, unpacked_dir

Key = TypeVar("Key", bound=Hashable)

_ARCHIVE_IN_PATH = re.compile(rf"([^/]*?){ARCHIVE_SUFFIX}/", re.IGNORECASE)


@dataclass(frozen=True)
class CorpusFile:
    """A file that `CorpusFiles.find` found.

    Attributes
    ----------
    path
        Where to read it: in the cache, if it came from an archive.
    name
        Its path within the corpus, for messages and `Sample.origin`.
    match
        The match of the pattern, with its groups.

    Examples
    --------
    >>> file = files.find("(?P<speaker>S[0-9]+)[.]wav")[0]
    >>> file.name, file.match["speaker"]
    ('train.zip/audio/S001.wav', 'S001')
    """

    path: Path
    name: str
    match: re.Match[str]


class CorpusFiles:
    """The files of a corpus, whether they are nested in folders or still packed in archives.

    Parameters
    ----------
    root
        A folder, a ZIP or tar archive, or a single file. It is never written to.

    Examples
    --------
    >>> for file in CorpusFiles(root).find("(?P<label>control|case)/[^/]+[.]txt"):
    ...     print(file.match["label"], read_text(file.path))
    """

    def __init__(self, root: Path) -> None:
        if not root.exists():
            raise BenchError(f"{root} does not exist.")
        self.root = root

    def find(self, pattern: str) -> list[CorpusFile]:
        """Find files at any depth and in any letter case, sorted by name.

        An archive is unpacked only if it holds a matching file that has no copy elsewhere.

        Parameters
        ----------
        pattern
            A regular expression for the end of the path. It starts at the beginning of a folder's
            or file's name, and `/` separates the names.
        """
        regex = re.compile(rf"(?<![^/])(?:{pattern})\Z", re.IGNORECASE)
        found: dict[str, list[_MatchingFile]] = defaultdict(list)
        for name, path, member in self._inventory:
            if match := _match(regex, name):
                new = _MatchingFile(name, match, path, member)
                same_name = found[name.rpartition("/")[2].lower()]
                if not any(new.is_copy_of(other) for other in same_name):
                    same_name.append(new)

        chosen = sorted((c for group in found.values() for c in group), key=lambda c: c.name)
        folders = {path: unpack(path) for path in dict.fromkeys(c.path for c in chosen if c.member)}
        return [
            CorpusFile(folders[c.path] / c.member.name if c.member else c.path, c.name, c.match)
            for c in chosen
        ]

    @cached_property
    def _inventory(self) -> list[tuple[str, Path, ArchiveMember | None]]:
        """Every file's name, with its path or else its archive's. Loose files come first."""
        root = self.root.absolute()
        if root.is_dir():
            above = {*root.resolve().parents, unpacked_dir().resolve()}
            paths = {path.relative_to(root).as_posix(): path for path in _walk(root, above)}
        else:
            paths = {root.name: root}

        inventory: list[tuple[str, Path, ArchiveMember | None]] = []
        problems = Problems(str(self.root))
        for name, path in sorted(paths.items(), key=lambda item: is_archive(item[0])):
            if not is_archive(name):
                inventory.append((name, path, None))
                continue
            try:
                members = list_members(path)
            except BenchError as error:
                problems.add(str(error))
                continue
            for member in members:
                inventory.append((f"{name}/{member.name}", path, member))
                if is_archive(member.name):  # it could not be opened, and may hold anything
                    problems.add(f"{name}/{member.name} {member.error}")
        problems.raise_if_any()
        return inventory


def one_per_key(
    files: Iterable[CorpusFile], key: Callable[[CorpusFile], Key], problems: Problems | None = None
) -> dict[Key, CorpusFile]:
    """Index files by a key. Identical copies count once; files that differ are an error.

    Parameters
    ----------
    files
        As `CorpusFiles.find` gives them.
    key
        Gives a file's key, such as its speaker.
    problems
        Collects the errors. Without it, they are raised.

    Examples
    --------
    >>> by_speaker = one_per_key(found, lambda file: file.match["speaker"].upper())
    """
    clashes = Problems("The corpus's files") if problems is None else problems
    chosen: dict[Key, CorpusFile] = {}
    for file in files:
        first = chosen.setdefault(key(file), file)
        try:
            if first is not file and not filecmp.cmp(first.path, file.path, shallow=False):
                clashes.add(f"{first.name} and {file.name} differ, but both are {key(file)}")
        except OSError as error:
            clashes.add(f"{error.filename} cannot be read: {error.strerror}")
    if problems is None:
        clashes.raise_if_any()
    return chosen


@dataclass(frozen=True)
class _MatchingFile:
    """A matching file: the one at `path`, or a `member` of the archive there."""

    name: str
    match: re.Match[str]
    path: Path
    member: ArchiveMember | None

    def is_copy_of(self, earlier: "_MatchingFile") -> bool:
        """Whether this is `earlier` again, behind a link or in another archive."""
        shorter, longer = sorted((f"/{c.match[0].lower()}" for c in (self, earlier)), key=len)
        if not longer.endswith(shorter):
            return False
        if self.member is None:
            return self.path.resolve() == earlier.path.resolve()
        return self._archive != earlier._archive and self._content == earlier._content

    @cached_property
    def _archive(self) -> list[str]:
        """The names that lead to the innermost archive around this file."""
        ends = [found.end() for found in _ARCHIVE_IN_PATH.finditer(self.name)]
        return [self.name[:end] for end in ends] if self.member else []

    @cached_property
    def _content(self) -> tuple[int, int] | None:
        if self.member:
            return self.member.size, self.member.crc
        try:
            with self.path.open("rb") as file:
                return self.path.stat().st_size, crc_of(file)
        except OSError:
            return None  # its reader will report the error


def _match(regex: re.Pattern[str], name: str) -> re.Match[str] | None:
    """Match as if archives were unpacked where they lie, or else into folders named after them."""
    if not _ARCHIVE_IN_PATH.search(name):
        return regex.search(name)
    in_place, in_folders = (_ARCHIVE_IN_PATH.sub(layout, name) for layout in ("", r"\1/"))
    matches = filter(None, map(regex.search, (in_place, in_folders)))
    return max(matches, key=lambda match: sum(map(bool, match.groups())), default=None)


def _walk(folder: Path, above: set[Path]) -> Iterator[Path]:
    """The files under `folder`. Links are followed, unless they lead back to a folder `above`."""
    real = folder.resolve()
    if real in above:
        return
    try:
        children = sorted(child for child in folder.iterdir() if not is_clutter(child.name))
        for child in children:
            if child.is_dir():
                yield from _walk(child, above | {real})
            elif child.is_file() or child.is_symlink():  # its reader reports a broken link
                yield child
    except OSError as error:
        raise BenchError(f"{folder} cannot be read: {error.strerror}.") from error
