"""Video recordings, without their sound."""

from uuid import uuid4

import numpy as np

from ...digests import digest_bytes
from ...io.drawn_faces import draw_faces
from ...io.video import Video, read_video, write_stand_in_video
from ...io.video_file import SUFFIXES
from ...settings import cache_dir
from .modality import Length, Modality
from .video_copies import near_copies

_RATE = 5  # frames a second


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
    cut=Video.excerpt,
    length=Length("seconds", lambda video: video.duration),
)
