"""Cartoon faces for stand-ins and checks, shaded so that a face detector finds them."""

from colorsys import hsv_to_rgb

import numpy as np
from numpy.typing import ArrayLike

from .video_file import Picture

_HEIGHT, _WIDTH = 72, 96
_EXPRESSIONS = 8


def draw_faces(random: np.random.Generator, expression: int, count: int) -> list[Picture]:
    """Draw the frames of a stand-in video: one face, which moves a little.

    Parameters
    ----------
    random
        It draws the face's size, shade and movements, and the background.
    expression
        From 0 to 7. It sets the curve of the mouth and the colour of the cheeks.
    count
        How many frames.

    Examples
    --------
    >>> draw_faces(np.random.default_rng(0), expression=2, count=10)[0].shape
    (72, 96, 3)
    """
    background, shade = random.uniform(0.25, 0.45, 3), random.uniform(0.85, 1)
    radius = random.uniform(0.32, 0.36) * _HEIGHT
    rows, columns = np.ogrid[:_HEIGHT, :_WIDTH]
    x, y = (columns - _WIDTH / 2) / radius, (rows - _HEIGHT / 2) / radius
    face = _face(x, y, expression, shade, background)
    return [np.roll(face, shift, (0, 1)) for shift in random.integers(-4, 5, (count, 2))]


def _face(
    x: np.ndarray, y: np.ndarray, expression: int, shade: float, background: np.ndarray
) -> Picture:
    """`x` and `y` are each pixel's distance from the face's centre, in radii."""
    canvas = np.tile(background, (_HEIGHT, _WIDTH, 1))

    def ellipse(across: np.ndarray, down: np.ndarray, colour: ArrayLike, edge: float = 0.8) -> None:
        cover = np.clip((1 - across**2 - down**2) / edge, 0, 1)[..., None]
        canvas[:] += cover * (np.asarray(colour) - canvas)

    step = 3 * expression % _EXPRESSIONS / _EXPRESSIONS  # neighbouring numbers look least alike
    side = abs(x)
    ellipse(x / 0.9, y / 1.2, shade * np.array([0.95, 0.78, 0.66]), edge=0.3)
    ellipse((side - 0.5) / 0.3, (y - 0.2) / 0.28, hsv_to_rgb(step, 0.6, 1))  # cheeks
    ellipse((side - 0.38) / 0.28, (y + 0.27) / 0.17, (0.2, 0.15, 0.15))  # eyes
    ellipse((side - 0.38) / 0.3, (y + 0.48) / 0.06, (0.35, 0.25, 0.2))  # brows
    ellipse(x / 0.2, (y - 0.25) / 0.08, (0.5, 0.35, 0.3))  # nose
    ellipse(x / 0.38, (y - 0.58 - (2 * step - 1) * x**2) / 0.11, (0.4, 0.15, 0.15))  # mouth
    return np.rint(255 * canvas).astype(np.uint8)
