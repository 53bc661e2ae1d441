"""The containers that FFmpeg reads: telling them apart, and refusing truncated ones."""

import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from .audio_formats import truncated

_ADTS_SYNC = re.compile(rb"\xff[\xf0\xf1\xf8\xf9]")
_ID3_HEADER = 10  # bytes
_EBML_SEGMENT, _EBML_CLUSTER = b"\x18\x53\x80\x67", b"\x1f\x43\xb6\x75"


class Container(NamedTuple):
    name: str
    demuxer: str
    magic: re.Pattern[bytes]
    # Reads the header of the next part, and gives the number of bytes from there to its end.
    next_part: Callable[[IO[bytes]], int | None]

    def packets(self, stream: Any) -> Iterator[Any]:
        """FFmpeg also makes packets of the tags after an ADTS stream."""
        for packet in stream.container.demux(stream):
            if self.demuxer != "aac" or not packet.size or _ADTS_SYNC.match(bytes(packet)):
                yield packet

    def check_whole(self, path: Path) -> None:
        """A recording that was streamed, and cut just between two parts, passes for whole."""
        size = path.stat().st_size
        with path.open("rb") as file:
            _skip_id3(file)
            try:
                while file.tell() < size and (rest := self.next_part(file)) is not None:
                    if file.tell() + rest > size:
                        raise EOFError
                    file.seek(rest, io.SEEK_CUR)
            except EOFError:
                raise truncated(f"it ends in the middle of its {self.name} data") from None


def container_of(path: Path) -> Container | None:
    with path.open("rb") as file:
        _skip_id3(file)
        head = file.read(8)
    return next((each for each in _CONTAINERS if each.magic.match(head)), None)


def _skip_id3(file: IO[bytes]) -> None:
    header = file.read(_ID3_HEADER)
    size = sum(byte << 7 * place for place, byte in enumerate(reversed(header[6:])))
    file.seek(_ID3_HEADER + size if header.startswith(b"ID3") else 0)


def _read(file: IO[bytes], count: int) -> bytes:
    if len(content := file.read(count)) < count:
        raise EOFError
    return content


def _mp4_box(file: IO[bytes]) -> int | None:
    header = _read(file, 8)
    if not header[4:].isalnum():  # a vendor's trailer
        return None
    size = int.from_bytes(header[:4])
    rest = int.from_bytes(_read(file, 8)) - 16 if size == 1 else size - 8
    return rest if rest >= 0 else None  # a size of 0 means up to the end of the file


def _ebml_element(file: IO[bytes]) -> int | None:
    def number() -> bytes:  # its leading zero bits count the bytes after the first
        first = _read(file, 1)
        return first + _read(file, 8 - first[0].bit_length()) if first[0] else b""

    if not (name := number()) or not (coded := number()):  # padding
        return None
    unknown = 2 ** (7 * len(coded)) - 1
    size = int.from_bytes(coded) & unknown
    # Browsers write these two with no size, so the walk goes on inside them.
    return 0 if size == unknown and name in {_EBML_SEGMENT, _EBML_CLUSTER} else size


def _adts_frame(file: IO[bytes]) -> int | None:
    if file.read(1) != b"\xff":  # a tag
        return None
    header = b"\xff" + _read(file, 6)
    size = int.from_bytes(header[3:6]) >> 5 & 0x1FFF
    return size - len(header) if _ADTS_SYNC.match(header) and size >= len(header) else None


_CONTAINERS = (
    Container("M4A", "mp4", re.compile(rb".{4}ftyp", re.DOTALL), _mp4_box),
    Container("WebM", "webm", re.compile(rb"\x1a\x45\xdf\xa3"), _ebml_element),
    Container("AAC", "aac", _ADTS_SYNC, _adts_frame),
)
