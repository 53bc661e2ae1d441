"""The page's pictures, as data URIs."""

import io
from base64 import b64encode
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from .explanation import Picture

FOR, AGAINST = "#e8770e", "#2a76b8"  # the orange and blue of Ilias 2024, figures 5.1-5.4
SIGNED = LinearSegmentedColormap.from_list("signed", [AGAINST, "white", FOR])


def draw_picture(picture: Picture) -> str:
    # A few pixels hold most of the gradients, and would leave all the others white.
    limit = float(np.percentile(np.abs(picture.gradients), 99.5)) or 1
    panels: list[tuple[str, np.ndarray, dict[str, Any]]] = [
        ("What the network sees", picture.image, {"cmap": "gray_r"}),
        ("Integrated gradients", picture.gradients, {"cmap": SIGNED, "clim": (-limit, limit)}),
    ]
    if picture.attention is not None:
        weights = picture.attention
        darkest = max(weights.max(), 3 * weights.mean())  # so that even attention looks pale
        panels.append(("Co-attention", weights, {"cmap": "Purples", "clim": (0, darkest)}))
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    rows, columns = picture.image.shape
    row_of_axes = figure.subplots(1, len(panels), sharey=True)
    for axes, (title, values, style) in zip(row_of_axes, panels, strict=True):
        axes.imshow(values, origin="lower", aspect="auto", extent=(0, columns, 0, rows), **style)
        axes.set(title=title, xticks=[], xlabel="time" if picture.ticks else "")
    row_of_axes[0].set_yticks(list(picture.ticks), [f"{hz:.0f}" for hz in picture.ticks.values()])
    row_of_axes[0].set_ylabel("Hz" if picture.ticks else "")
    return _data_uri(figure)


def draw_weights(weights: np.ndarray) -> str:
    figure = Figure(figsize=(9, 1.5), layout="constrained")
    axes = figure.subplots()
    axes.stairs(weights, fill=True, color="#6a51a3")
    axes.set(xlabel="position", ylabel="weight", xlim=(0, len(weights)))
    return _data_uri(figure)


def _data_uri(figure: Figure) -> str:
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=110, metadata={"Software": None})
    return f"data:image/png;base64,{b64encode(content.getvalue()).decode()}"
