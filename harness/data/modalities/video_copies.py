"""Finding one video saved twice: in another format, at another size or with another brightness.

Two takes of a person in one room look alike, so the movements are compared, and not the pictures.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ...cache.features import cached_features
from ...io.video import Video
from ...io.video_file import Picture

_TIMES = 0.11 + np.arange(16) / 4  # seconds; off the frames' edges at the usual rates
_SIDE = 16  # of a thumbnail
_SHORTEST = 1  # seconds: briefer movements agree by chance
_MOST_PADDING = 0.5  # seconds by which a copy's length may differ
_LEAST_SIMILARITY = 0.9  # the cosine between two videos' movements


def near_copies(videos: Sequence[Video]) -> Iterator[tuple[int, int]]:
    from sklearn.neighbors import radius_neighbors_graph

    positions = [at for at, video in enumerate(videos) if video.duration >= _SHORTEST]
    if len(positions) < 2:
        return
    moves = np.stack([*cached_features(movements, [videos[at] for at in positions])])
    similar = radius_neighbors_graph(moves, 1 - _LEAST_SIMILARITY, metric="cosine")
    for one, other in np.take(positions, np.transpose(similar.nonzero())).tolist():
        if one < other and abs(videos[one].duration - videos[other].duration) <= _MOST_PADDING:
            yield one, other


def movements(video: Video) -> np.ndarray:
    """How thumbnails of its first seconds change from each to the next; 0 after its end."""
    thumbnails = [*map(_thumbnail, video._shown_at(_TIMES[video.duration > _TIMES]))]
    changes = np.diff(thumbnails, axis=0)
    return np.pad(changes, [(0, len(_TIMES) - len(thumbnails)), (0, 0)]).astype(np.float32).ravel()


def _thumbnail(picture: Picture) -> np.ndarray:
    """Grey and standardised, so that a fade is no movement."""
    import av

    frame = av.VideoFrame.from_ndarray(picture, format="rgb24")
    grey = frame.to_ndarray(width=_SIDE, height=_SIDE, format="gray16le", interpolation="AREA")
    return (grey.ravel() - grey.mean()) / (grey.std() or 1)
