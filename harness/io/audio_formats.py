"""What each audio format needs beyond libsndfile, which reads a truncated file as a short one.

FFmpeg does the same, so the checks for truncation are made here. Lossy decoders round differently
from one machine to the next, so a lossy file's digest covers its encoded stream, without the tags.
"""

import io
import re
import struct
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any, Literal

import numpy as np

from ..digests import digest_bytes
from ..errors import BenchError

_RIFF_ORDER: dict[bytes, Literal["little", "big"]] = {
    b"RIFF": "little",
    b"RF64": "little",
    b"RIFX": "big",
}
_BEXT_DATE = 320  # bytes into a Broadcast WAV's `bext` chunk
_STRAY_BYTES = 4096  # what editors may leave after a WAV's samples

_OGG_PAGE = struct.Struct("<4sxBq12xB")  # "OggS", flags, granule position, number of segments
_OGG_LAST_PAGE = 0x4

# The silent first frame in which an encoder may state how many frames follow.
_MP3_INFO_FRAME = re.compile(
    rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb].{2,36}?"
    rb"(?:(?:Xing|Info)\0\0\0[\1\3\5\7\x09\x0b\x0d\x0f](?P<frames>.{4})|Xing|Info|VBRI)",
    re.DOTALL,
)
_LONGEST_MP3_FRAME = 1441  # bytes


def truncated(detail: str) -> BenchError:
    return BenchError(f"is truncated or damaged: {detail}")


def checked_wav(path: Path) -> Path | io.BytesIO:
    """What to open with libsndfile. Refuses a WAV whose header disagrees with its size."""
    with path.open("rb") as file:
        kind = file.read(4)
        if (order := _RIFF_ORDER.get(kind)) is None:
            return path
        if (size := _find_chunk(file, b"data", order)) is None:
            raise truncated("it ends before its samples begin")
        start = file.tell()
        size_field = slice(start - 4, start)
        if kind == b"RF64" and _find_chunk(file, b"ds64", order):  # which has the sizes in 64 bits
            size_field = slice(file.tell() + 8, file.tell() + 16)
            size = int.from_bytes(file.read(16)[8:], order)
        held = path.stat().st_size - start
        file.seek(start + min(size, held))
        after = file.read(_STRAY_BYTES + 1)

    samples_follow = after and not re.match(rb"\0?(?:[A-Za-z_][\w ]{3}|ID3|TAG)", after)
    if size == 0 and samples_follow:  # a placeholder that libsndfile would read as an empty file
        content = bytearray(path.read_bytes())
        content[size_field] = held.to_bytes(size_field.stop - size_field.start, order)
        return io.BytesIO(content)
    placeholder = 0x7FFF0000 <= size <= 0x80000024 or size >= 0xFFFFFF00  # of streaming writers
    if size > held and (kind == b"RF64" or not placeholder):
        raise truncated(f"its header promises {size} bytes of samples, but it holds {held}")
    if samples_follow and len(after) > _STRAY_BYTES and after.strip(b"\0"):
        raise truncated(f"its header accounts for only {size} of its {held} bytes of samples")
    return path


def broadcast_date(path: Path) -> str:
    """The date that a field recorder writes into a WAV file, or "". soundfile does not give it."""
    with path.open("rb") as file:
        order = _RIFF_ORDER.get(file.read(4))
        if not order or not _find_chunk(file, b"bext", order):
            return ""
        file.seek(_BEXT_DATE, io.SEEK_CUR)
        return file.read(10).decode("latin-1")


def _find_chunk(file: IO[bytes], name: bytes, order: Literal["little", "big"]) -> int | None:
    """Go to the content of a WAV file's chunk, and give its size."""
    file.seek(12)
    while len(header := file.read(8)) == 8:
        size = int.from_bytes(header[4:], order)
        if header.startswith(name):
            return size
        file.seek(size + size % 2, io.SEEK_CUR)
    return None


def ogg_digest(path: Path) -> str:
    """Refuses a file that ends within a page. Recorders often leave out the end-of-stream flag."""
    content = path.read_bytes()
    bodies: list[bytes] = []
    position = flags = 0
    while content.startswith(b"OggS", position) and position + _OGG_PAGE.size <= len(content):
        if flags & _OGG_LAST_PAGE:
            raise BenchError("holds several Ogg streams, of which only one would be read")
        _, flags, granule, segments = _OGG_PAGE.unpack_from(content, position)
        body = position + _OGG_PAGE.size + segments
        position = body + sum(content[body - segments : body])
        bodies.append(content[body:position])
        if granule == 0:  # the pages so far were headers, which hold the tags
            bodies.clear()
    if position > len(content) or (position < len(content) and not flags & _OGG_LAST_PAGE):
        raise truncated("it ends in the middle of an Ogg page")
    return digest_bytes(b"".join(bodies))


def mp3_digest(path: Path) -> str:
    """Refuses a file that has fewer frames than it states, or that ends within a frame."""
    content = path.read_bytes()
    # Given padding to complete it with, FFmpeg extends a truncated frame past the file's end.
    with mp3_packets(io.BytesIO(content + bytes(_LONGEST_MP3_FRAME))) as packets:
        spans = [(packet.pos, packet.pos + packet.size) for packet in packets]
    if not spans or spans[-1][1] > len(content):
        raise truncated("it ends in the middle of an MP3 frame")
    start = spans[0][0]
    if info := _MP3_INFO_FRAME.search(content, start - _LONGEST_MP3_FRAME, start):
        if (stated := int.from_bytes(info["frames"] or b"")) > len(spans):
            raise truncated(f"it holds {len(spans)} of its {stated} MP3 frames")
        spans.insert(0, (info.start(), start))
    return digest_bytes(b"".join(content[first:stop] for first, stop in spans))


def decoded_blocks(packets: Iterable[Any], size: int) -> Iterator[np.ndarray]:
    """FFmpeg's packets as blocks of (size, channels)."""
    import av

    in_blocks = av.AudioResampler(format="fltp", frame_size=size)
    decoded = (frame for packet in packets for frame in packet.decode())
    for frame in chain(decoded, [None]):  # None flushes the last block
        yield from (block.to_ndarray().T for block in in_blocks.resample(frame))


@contextmanager
def mp3_packets(file: IO[bytes]) -> Iterator[Iterator[Any]]:
    import av

    try:
        with av.open(file, "r", format="mp3") as mp3:
            # FFmpeg also makes packets of tags and padding, which lack a frame's sync bits.
            yield (packet for packet in mp3.demux(audio=0) if bytes(packet)[:2] >= b"\xff\xe0")
    except (av.FFmpegError, ValueError) as error:
        raise truncated(f"its MP3 frames cannot be decoded ({error.args[:2][-1]})") from error
