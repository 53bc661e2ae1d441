"""Videos as models receive them: verified, decoded on demand, and without their paths."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..digests import digest
from ..errors import BenchError
from .audio import OVERSHOOT_SECONDS
from .synthetic import SYNTHETIC_MARK
from .video_file import Picture, VideoFile

_MICROSECONDS = 10**6  # whole ones, so that a cut of a cut is the same as that cut made at once


@dataclass(frozen=True)
class Video:
    """The pictures of a video file, or of a stretch of it. It hides its path, and has no sound.

    `read_video` makes one.

    Attributes
    ----------
    digest
        A hash of the pictures and their times, whatever the file is called or tagged with.
    duration
        In seconds.
    synthetic
        Whether it comes from a stand-in corpus.

    Examples
    --------
    >>> brightness = [np.mean([*video.frames(2)]) for video in inputs.video]
    """

    digest: str
    duration: float
    synthetic: bool
    _file: VideoFile = field(repr=False, compare=False)
    _start: float = field(repr=False, compare=False)

    def frames(self, per_second: float, *, at_most: int | None = None) -> Iterator[Picture]:
        """Decode one frame or more, evenly spaced in time: (height, width, 3) bytes of RGB each.

        It is divided into equal parts, and each gives what a player shows at its middle. So the
        frames are upright, and their times do not depend on the file's frame rate.

        Parameters
        ----------
        per_second
            How many to take. Above the file's own rate, frames repeat.
        at_most
            A longer video gives this many, spread over all of it.
        """
        if not 0 < per_second < inf:
            raise BenchError(f"Frames a second must be a positive number, not {per_second}.")
        count = max(1, round(min(self.duration * per_second, at_most or inf)))
        return self._shown_at((np.arange(count) + 0.5) * self.duration / count)

    def excerpt(self, start: float, end: float) -> "Video":
        """Cut a stretch out of it.

        Parameters
        ----------
        start, end
            In seconds, from its first frame.

        Examples
        --------
        >>> answer = interview.excerpt(1.5, 9.0)
        """
        if not 0 <= start < min(end, self.duration) or end > self.duration + OVERSHOOT_SECONDS:
            raise BenchError(
                f"has no stretch from {start:g} to {end:g} s: it lasts {self.duration:.2f} s"
            )
        return _between(self._file, self._start + start, self._start + min(end, self.duration))

    def _shown_at(self, seconds: np.ndarray) -> Iterator[Picture]:
        return self._file.read((self._start + seconds).tolist())


def read_video(path: Path) -> Video:
    """Check a video file by decoding it once. The result is cached until the file changes.

    `read_audio` reads the same file's sound.

    Parameters
    ----------
    path
        An MP4, MOV, WebM or MKV file.

    Raises
    ------
    BenchError
        If it is empty, truncated, damaged or no video. The caller adds the file's name.

    Examples
    --------
    >>> with problems.at(file.name):
    ...     samples.append(Sample({"video": read_video(file.path)}, "anger", origin=file.name))
    """
    file = VideoFile.verify(path)
    return _between(file, 0, file.info.duration)


def write_stand_in_video(
    path: Path,
    frames: Sequence[Picture],
    rate: int,
    sound: ArrayLike | None = None,
    sound_rate: int = 16_000,
) -> None:
    """Write a lossless MP4 file that is marked as synthetic.

    Parameters
    ----------
    path
        The file. Missing folders are made.
    frames
        Two or more, each (height, width, 3) bytes of RGB.
    rate
        Frames a second.
    sound, sound_rate
        Mono samples between -1 and 1, and their rate in Hz. By default there is no sound track.

    Examples
    --------
    >>> write_stand_in_video(folder / "s01.mp4", draw_faces(random, expression=2, count=10), 5)
    """
    import av

    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file, av.open(file, "w", format="mp4") as mp4:
        mp4.metadata["comment"] = SYNTHETIC_MARK
        video = mp4.add_stream("png", rate=rate)
        encoder = video.codec_context
        encoder.height, encoder.width, _ = frames[0].shape
        encoder.pix_fmt, encoder.thread_count = "rgb24", 1
        packets: list[av.Packet[Any]] = []
        if sound is not None:
            audio = mp4.add_stream("alac", rate=sound_rate, layout="mono", format="s16p")
            samples = np.asarray(sound, np.float32)[None]
            whole = av.AudioFrame.from_ndarray(samples, format="fltp", layout="mono")
            whole.rate, whole.pts = sound_rate, 0
            packets += [*audio.encode(whole), *audio.encode(None)]
        for picture in frames:
            packets += video.encode(av.VideoFrame.from_ndarray(picture, format="rgb24"))
        mp4.mux([*packets, *video.encode(None)])


def _between(file: VideoFile, start: float, end: float) -> Video:
    first, last = (round(time * _MICROSECONDS) for time in (start, end))
    return Video(
        digest=digest(file.info.digest, first, last),
        duration=(last - first) / _MICROSECONDS,
        synthetic=file.info.synthetic,
        _file=file,
        _start=first / _MICROSECONDS,
    )
