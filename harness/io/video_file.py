"""One video file: verified by decoding all of it once, then read as needed."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..cache.files import file_identity, remembered
from ..digests import digest
from ..errors import BenchError
from .audio_containers import Container, container_of
from .audio_file import MAX_HOURS, as_bench_error, recording_day
from .audio_formats import truncated
from .synthetic import SYNTHETIC_MARK

Picture = NDArray[np.uint8]  # (height, width, 3), in RGB

SUFFIXES = (".mp4", ".mov", ".m4v", ".webm", ".mkv")
FORMAT_NAMES = "MP4, MOV, WebM or MKV"

_NAMES = {"mp4": "MP4", "webm": "Matroska"}  # by demuxer


@dataclass(frozen=True)
class VideoInfo:
    """What decoding a file found."""

    digest: str
    duration: float  # in seconds, from its first frame to the end of its last
    synthetic: bool
    pixel_aspect: float  # a pixel's width over its height
    orientation: Sequence[int] = field(compare=False)  # see `_orientation`; the digest covers it
    # A file that differs only in these still holds the same video.
    start: int = field(compare=False)  # in the stream's ticks, as are the keyframes
    keyframes: Sequence[int] = field(compare=False)
    frames: int = field(compare=False)
    pixels: int = field(compare=False)  # of a frame
    format: str = field(compare=False)
    day: int | None = field(compare=False)  # of the recording, since 1970


@dataclass(frozen=True, repr=False)
class VideoFile:
    """A file, and what it held when it was verified."""

    path: Path
    identity: str
    info: VideoInfo

    @classmethod
    def verify(cls, path: Path) -> "VideoFile":
        with as_bench_error():
            identity = file_identity(path)
            info = remembered("video-1", identity, lambda: asdict(_decode(path)))
        return cls(path.absolute(), identity, VideoInfo(**info))

    @cached_property
    def delay(self) -> float:
        """The seconds from the start of its sound to its first picture. Without sound, 0."""
        with as_bench_error(), _demuxed(self.path) as (_, pictures):
            tracks = [track for track in pictures.container.streams.audio if track.codec_context]
            sound = next(pictures.container.decode(tracks[0]), None) if tracks else None
            if sound is None or sound.time is None:
                return 0
            return float(self.info.start * pictures.time_base) - sound.time

    def read(self, seconds: Iterable[float]) -> Iterator[Picture]:
        """What a player shows at each of these times, which must not decrease."""
        try:
            current = self._unchanged()
            with as_bench_error(), _demuxed(self.path) as (_, stream):
                stream.codec_context.thread_count = 1  # units run side by side
                for frame in _shown_at(seconds, stream, current.info):
                    yield _upright(frame, current.info)
            current._unchanged()
        except BenchError as error:
            raise BenchError(
                f"A video has changed since its corpus was read: it now {error}. "
                "Run the command again."
            ) from None  # the cause would show a model the path

    def _unchanged(self) -> "VideoFile":
        """The file as it is now, if it still holds the same video."""
        if (current := VideoFile.verify(self.path)).info != self.info:
            raise BenchError("holds another video")
        return current


def _shown_at(seconds: Iterable[float], stream: Any, info: VideoInfo) -> Iterator[Any]:
    """Goes by each frame's own time, as phones and browsers vary the frame rate."""
    frames = stream.container.decode(stream)
    shown, following = next(frames), next(frames, None)
    for second in seconds:
        tick = info.start + second / stream.time_base
        passed = bisect_right(info.keyframes, tick)
        if following and passed and info.keyframes[passed - 1] > following.pts:
            stream.container.seek(info.keyframes[passed - 1], stream=stream)
            frames = stream.container.decode(stream)
            shown, following = next(frames), next(frames, None)
        while following and following.pts <= tick:
            shown, following = following, next(frames, None)
        yield shown


def _upright(frame: Any, info: VideoInfo) -> Picture:
    width = round(frame.width * info.pixel_aspect)
    picture = frame.to_ndarray(format="rgb24", width=width, height=frame.height, threads=1)
    swapped, down, across = info.orientation
    return np.ascontiguousarray((picture.swapaxes(0, 1) if swapped else picture)[::down, ::across])


def _orientation(frame: Any) -> tuple[int, int, int]:
    """Whether to swap the axes, then the direction in which to read the rows and the columns.

    A phone stores its sensor's picture, and a matrix that turns it. `frame.rotation` would take a
    mirror image for one that is upside down.
    """
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return False, 1, 1
    (a, b), (c, d) = np.frombuffer(bytes(matrix), np.int32).reshape(3, 3)[:2, :2].tolist()
    swapped = abs(b) > abs(a)
    down, across = (b, c) if swapped else (d, a)
    return swapped, -1 if down < 0 else 1, -1 if across < 0 else 1


def _decode(path: Path) -> VideoInfo:
    """Decoders and colour conversions round differently, so the digest is of the encoded stream."""
    encoded, ticks, keyframes = hashlib.sha256(), list[int](), []
    with _demuxed(path) as (container, stream):
        container.check_whole(path)
        stream.codec_context.thread_type, tick = "AUTO", float(stream.time_base)
        for packet in stream.container.demux(stream):
            encoded.update(bytes(packet))
            if packet.is_keyframe and packet.pts is not None:
                keyframes.append(packet.pts)
            for frame in packet.decode():
                if frame.is_corrupt or frame.pts is None:
                    raise truncated(f"its frame {len(ticks) + 1} cannot be decoded")
                if not ticks:
                    orientation, pixels = _orientation(frame), frame.width * frame.height
                ticks.append(frame.pts)
                if (ticks[-1] - ticks[0]) * tick > MAX_HOURS * 3600:
                    raise BenchError(f"is longer than the limit of {MAX_HOURS} hours")
        tags = {k.lower(): v for k, v in (stream.metadata | stream.container.metadata).items()}
        codec, aspect = stream.codec_context.codec, float(stream.sample_aspect_ratio or 1)

    if len(set(ticks)) < 2:
        raise BenchError("is no video: it has fewer than two frames")
    if ticks != sorted(ticks):
        raise truncated("the times of its frames are out of order")
    times = (np.array(ticks) - ticks[0]) * tick
    return VideoInfo(
        digest=digest(encoded.hexdigest(), orientation, aspect, np.rint(1000 * times).tolist()),
        duration=times[-1] + (frame.duration * tick or times[-1] / (len(times) - 1)),
        synthetic=any(SYNTHETIC_MARK in tag for tag in tags.values()),
        pixel_aspect=aspect,
        orientation=orientation,
        start=ticks[0],
        keyframes=sorted(keyframes),
        frames=len(ticks),
        pixels=pixels,
        format=f"{container.name} ({codec.canonical_name.upper()})",
        day=recording_day(tags),
    )


@contextmanager
def _demuxed(path: Path) -> Iterator[tuple[Container, Any]]:
    """The file's kind, by its first bytes, and its video stream."""
    import av

    if path.stat().st_size == 0:
        raise BenchError("is empty: it has no bytes")
    if not (container := container_of(path)) or container.demuxer not in _NAMES:
        raise BenchError(f"is not {FORMAT_NAMES} video: convert it, as with `ffmpeg -i IN OUT.mp4`")
    container = container._replace(name=_NAMES[container.demuxer])
    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", format=container.demuxer) as opened,
        ):
            cover = av.stream.Disposition.attached_pic
            streams = [
                s for s in opened.streams.video if s.codec_context and cover not in s.disposition
            ]
            if not streams:
                raise BenchError("is damaged, or has no video track")
            if len(streams) > 1:
                raise BenchError("holds several video tracks, of which only one would be read")
            yield container, streams[0]
    except av.FFmpegError as error:
        raise truncated(f"its video cannot be decoded ({error.args[:2][-1]})") from error
