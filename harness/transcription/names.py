"""Finding the recording that a transcript is named after."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import eq

from ..data.samples import Sample
from ..io.audio_decoders import SUFFIXES

Name = tuple[str, ...]  # a file's name without its extension, then its folders from the nearest

_EXTENSIONS = re.compile(f"({'|'.join(map(re.escape, [*SUFFIXES, '.txt', '.cha']))})+$")


class RecordingIndex:
    def __init__(self, samples: Sequence[Sample]) -> None:
        self.origins = [sample.origin for sample in samples]
        self._by_stem: dict[str, list[tuple[Name, int]]] = defaultdict(list)
        for row, sample in enumerate(samples):
            for name in _names(sample):
                self._by_stem[name[0]].append((name, row))

    def named(self, written: str) -> list[int]:
        """The samples of that name, in any case. If several, those sharing most folders."""
        name = _parse(written)
        shared = [(_common_parts(name, own), row) for own, row in self._by_stem.get(name[0], [])]
        most = max((count for count, _ in shared), default=0)
        return sorted({row for count, row in shared if count == most})


def _names(sample: Sample) -> Iterator[Name]:
    """Its origin, and its file's path unless it was joined from several files."""
    yield _parse(sample.origin)
    # Audio keeps its path from models, not from the harness.
    files = {piece.file.path for piece in sample.inputs["audio"]._pieces}
    if len(files) == 1:
        yield _parse(str(files.pop()))


def _common_parts(one: Name, other: Name) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _parse(written: str) -> Name:
    plain = unicodedata.normalize("NFC", written).strip().casefold()
    return tuple(reversed(re.split(r"[/\\]", _EXTENSIONS.sub("", plain))))
