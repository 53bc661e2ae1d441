"""Video recordings, without their sound."""

from uuid import uuid4

import numpy as np

from ...digests import digest_bytes
from ...errors import BenchError
from ...io.audio import OVERSHOOT_SECONDS
from ...io.drawn_faces import draw_faces
from ...io.video import Video, read_video, write_stand_in_video
from ...io.video_file import SUFFIXES
from ...settings import cache_dir
from .modality import Length, Modality
from .video_copies import near_copies

_RATE = 5  # frames a second
_IN_STEP = 0.25  # seconds by which codecs alone may set a file's sound and pictures apart


def _traits(video: Video) -> dict[str, str | float]:
    """Those of its file, and its own duration."""
    info = video._file.info
    return {
        "format": info.format,
        "resolution": info.pixels,
        "frame rate": round(info.frames / info.duration),
        "duration": video.duration,
        **({} if info.day is None else {"recording date": info.day}),
    }


def _cut(video: Video, start: float, end: float) -> Video:
    """Times count from the start of the file's sound, so that both are cut at the same moments."""
    delay = video._file.delay
    if abs(delay) < _IN_STEP:
        return video.excerpt(start, end)
    if delay < 0:  # a player counts from the first picture, and a transcriber from the sound
        raise BenchError(
            f"has no sound for its first {-delay:.2f} s, so times could count from either start. "
            "`ffmpeg -i IN -c:v copy -af aresample=first_pts=0 OUT` makes them count as in a player"
        )
    if not delay < end <= delay + video.duration + OVERSHOOT_SECONDS:
        raise BenchError(
            f"has no stretch from {start:g} to {end:g} s: its pictures run from {delay:.2f} to "
            f"{delay + video.duration:.2f} s"
        )
    return video.excerpt(max(start - delay, 0), end - delay)


def _synthesise(random: np.random.Generator, level: int) -> Video:
    """A face, whose expression and length follow the class."""
    frames = draw_faces(random, level, count=3 + 2 * level + int(random.integers(2)))
    path = cache_dir() / "checks" / f"{digest_bytes(np.stack(frames).tobytes())}.mp4"
    if not path.exists():
        write_stand_in_video(draft := path.with_name(f"{uuid4().hex}.mp4"), frames, _RATE)
        draft.replace(path)  # another process may be checking too
    return read_video(path)


VIDEO = Modality(
    name="video",
    value_type=Video,
    synthesise=_synthesise,
    read_file=lambda path, options: read_video(path),
    suffixes=SUFFIXES,
    traits=_traits,
    is_recording=True,
    near_copies=near_copies,
    cut=_cut,
    length=Length("seconds", lambda video: video.duration),
)
