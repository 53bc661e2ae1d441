"""A paper's plots. Every number in them is the board's own."""

from collections.abc import Callable, Iterator, Sequence
from math import ceil
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..errors import plural
from ..leaderboard.board import Row
from ..leaderboard.formats.tables import metric, number
from ..results.predictions import Predictions
from . import curves
from .names import capitalised, metric_name
from .selection import Selection

COLUMN, PAGE = 3.4, 4.75  # inches: a column of two, and the text of a plain article
TEXT_LINE = 0.15  # inches
# Okabe and Ito's colours, which colour-blind readers can tell apart, and dashes for print.
COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#000000"
DASHES = "-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 2))
MOST_ROWS = len(COLOURS)
GREY = "#999999"
GUIDE: dict[str, Any] = {"color": GREY, "linewidth": 0.6, "zorder": 0}


class Plot(NamedTuple):
    name: str
    figure: Figure
    caption: str


def plots(selection: Selection) -> Iterator[Plot]:
    """Those that the target allows, and that some row has the predictions for."""
    drawers = [_roc, _precision_recall, _reliability, _confusion]
    for draw in [_intervals, *(drawers if selection.board.target.classes else [_predicted])]:
        if plot := draw(selection):
            yield plot


def _intervals(selection: Selection) -> Plot:
    board, rows, main = selection.board, selection.board.rows, selection.board.main_metric
    scale = 100 if metric(board, main).percent else 1
    names = [fill(selection.name(row), 34) for row in rows]
    heights = np.array([name.count("\n") + 1.3 for name in names])
    places = heights.cumsum() - heights / 2
    figure = Figure(figsize=(PAGE, 0.7 + TEXT_LINE * heights.sum()), layout="constrained")
    axes = figure.subplots()
    caption = (
        f"Each model's {metric_name(main)}, with its 95% interval. Filled: the best, or not "
        "separated from it. Hollow: behind it."
    )
    caption += " Cross: no verdict." * any(row.standing == "untested" for row in rows)
    for place, row in zip(places, rows, strict=True):
        if _is_far_below(row, rows):
            edge, marker = (0.015, "<") if metric(board, main).higher_is_better else (0.985, ">")
            axes.plot(edge, place, marker, color=GREY, transform=axes.get_yaxis_transform())
            continue
        axes.plot(scale * np.array(row.interval or (np.nan,) * 2), [place] * 2, color=COLOURS[0])
        face = "white" if row.standing == "behind" else COLOURS[0]
        marker = "x" if row.standing == "untested" else "o"
        axes.plot(scale * row.scores[main].mean, place, marker, color=COLOURS[0], mfc=face)
    caption += " Arrow: a floor, off the scale." * any(_is_far_below(row, rows) for row in rows)
    if best := board.literature_best:
        axes.axvline(scale * best.theirs, color=COLOURS[1], linestyle="--", linewidth=0.8)
        caption += (
            f" Dashed: the literature's best, {number(board, main, best.theirs)}"
            f"{', a mean over folds' * best.by_fold} ({best.name}; {best.source})."
        )
    axes.set(ylim=(heights.sum(), 0), xlabel=capitalised(metric_name(main)) + " (%)" * (scale > 1))
    axes.set_yticks(places, names)
    axes.grid(axis="x", color="#E5E5E5", linewidth=0.5)
    beside = axes.secondary_yaxis("right")
    beside.set_yticks(places, [number(board, main, row.scores[main].mean) for row in rows])
    beside.spines["right"].set_visible(False)
    beside.tick_params(length=0)
    return Plot("intervals", figure, caption + _scope(selection, rows))


def _is_far_below(floor: Row, rows: Sequence[Row]) -> bool:
    """Whether a floor lies so far behind the models that it would squeeze them together."""
    ends = [end for row in rows if not row.floor for end in row.interval or ()]
    if not (floor.floor and floor.standing == "behind" and floor.interval and ends):
        return False
    gap = max(min(ends) - floor.interval[1], floor.interval[0] - max(ends))
    return not rows[0].floor and gap > max(ends) - min(ends)


def _roc(selection: Selection) -> Plot | None:
    if not (rows := _with_predictions(selection, "auroc")):
        return None
    figure, axes = _curves(selection, rows, curves.roc, "auroc")
    axes.plot([0, 1], [0, 1], **GUIDE)
    axes.set(xlabel="False positive rate", ylabel="True positive rate")
    first, target = _by_seed(selection, rows[0])[0], selection.board.target
    caption = "ROC curves, averaged over seeds and over each class against the rest."
    if target.width == 2:
        caption = (
            f"ROC curves of the class {target.positive or target.classes[1]}, averaged over seeds."
        )
    if first.strata.any():
        caption += (
            " Each fold has its own curve, and they are averaged in proportion to their pairs."
        )
    elif first.folds.any():
        caption += " All folds are ranked together."
    return Plot("roc", figure, f"{caption} The area is the AUROC.{_scope(selection, rows)}")


def _precision_recall(selection: Selection) -> Plot | None:
    if not (rows := _with_predictions(selection, "auprc")):
        return None
    figure, axes = _curves(selection, rows, curves.precision_recall, "auprc")
    axes.set(xlabel="Recall", ylabel="Precision")
    first, target = _by_seed(selection, rows[0])[0], selection.board.target
    caption = "Precision-recall curves, averaged over seeds and over each class against the rest."
    share = 1 / len(np.unique(first.truth))
    if target.positive:
        caption = f"Precision-recall curves of the class {target.positive}, averaged over seeds."
        share = float(np.mean(first.truth == target.classes.index(target.positive)))
    axes.axhline(share, **GUIDE)
    caption += " All folds are ranked together." * bool(first.folds.any())
    caption += " The area is the AUPRC, and the grey line is chance."
    return Plot("precision_recall", figure, caption + _scope(selection, rows))


def _reliability(selection: Selection) -> Plot | None:
    if not (rows := [row for row in selection.board.rows if row.reliability][:MOST_ROWS]):
        return None
    figure, axes = _square(selection, rows, "ece", _draw_bins)
    axes.plot([0, 1], [0, 1], **GUIDE)
    axes.set(xlabel="Confidence in the predicted class", ylabel="Accuracy")
    caption = (
        "Reliability, in ten bins of confidence that pool all seeds. A marker grows with its bin's "
        "share of the predictions. The ECE is the mean of each seed's own."
    )
    if any(sum(bin_.count for bin_ in row.reliability) < row.n_scored * row.seeds for row in rows):
        caption += " Bins of fewer than five predictions a seed are left out."
    return Plot("reliability", figure, caption + _scope(selection, rows))


def _draw_bins(axes: Axes, row: Row, style: dict[str, Any]) -> None:
    counts, *points = np.array([[b.count, b.confidence, b.accuracy] for b in row.reliability]).T
    axes.plot(*points, linewidth=0.8, **style)
    sizes = 4 + 150 * counts / (row.n_scored * row.seeds)
    axes.scatter(*points, s=sizes, color=style["color"], alpha=0.7, linewidths=0, clip_on=False)


def _confusion(selection: Selection) -> Plot:
    rows, classes = selection.board.rows[:MOST_ROWS], selection.board.target.classes
    labels = [fill(name, 18) for name in classes]
    figure, panels = _panels(selection, rows, across=3 if len(classes) <= 3 else 2)
    for axes, row in zip(panels, rows, strict=True):
        counts = np.array(row.confusion)
        sizes = counts.sum(axis=1)
        shares = 100 * counts / np.maximum(sizes, 1)[:, None]
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=100, aspect="auto")
        for (true, predicted), share in np.ndenumerate(shares):
            if sizes[true]:
                style = {
                    "color": "white" if share > 55 else "black",
                    "ha": "center",
                    "va": "center",
                }
                axes.text(
                    predicted,
                    true,
                    _percent(share, len(classes)),
                    style,
                    size=min(8, 45 / len(classes)),
                )
        axes.set_xticks(
            range(len(classes)), labels, rotation=45, ha="right", rotation_mode="anchor"
        )
        sized = [f"{name} ({size // row.seeds})" for name, size in zip(labels, sizes, strict=True)]
        axes.set_yticks(range(len(classes)), sized)
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
    figure.supxlabel("Predicted class")
    figure.supylabel("True class")
    caption = (
        "Confusion matrices, in percent of each true class over all seeds, so the diagonal holds "
        "the recalls. Each class's size is in brackets."
    )
    return Plot("confusion", figure, caption + _scope(selection, rows))


def _percent(share: float, n_classes: int) -> str:
    """Rounding never hides an error, or the only hit."""
    text = f"{share:.{1 if n_classes <= 3 else 0}f}"
    if float(text) in (0, 100):
        return {0: "0", 100: "100"}.get(share, "<1" if share < 1 else ">99")
    return text


def _predicted(selection: Selection) -> Plot | None:
    board = selection.board
    if not (rows := _with_predictions(selection, board.main_metric)):
        return None
    figure, panels = _panels(selection, rows, across=3)
    for axes, row in zip(panels, rows, strict=True):
        pooled = Predictions.pool(_by_seed(selection, row))
        opacity = 1 - 0.4 ** (1 / row.seeds)  # as dark where all seeds agree as with one seed
        style = {"color": COLOURS[0], "alpha": opacity, "linewidths": 0, "s": 8}
        axes.scatter(pooled.truth, pooled.output, rasterized=len(pooled) > 5000, **style)
        axes.axline((pooled.truth.mean(),) * 2, slope=1, **GUIDE)
        axes.set_title(f"{axes.get_title()}\n{_score(selection, row, board.main_metric)}")
    name = board.target.name
    figure.supxlabel(f"True {name}")
    figure.supylabel(f"Predicted {name}")
    caption = "Every seed's predictions against the truth. On the grey line they are equal."
    return Plot("predicted", figure, caption + _scope(selection, rows))


def _curves(
    selection: Selection,
    rows: Sequence[Row],
    curve: Callable[[Sequence[Predictions]], curves.Curve],
    score: str,
) -> tuple[Figure, Axes]:
    def draw(axes: Axes, row: Row, style: dict[str, Any]) -> None:
        axes.plot(*curve(_by_seed(selection, row)), **style)

    return _square(selection, rows, score, draw)


def _square(
    selection: Selection,
    rows: Sequence[Row],
    score: str,
    draw: Callable[[Axes, Row, dict[str, Any]], None],
) -> tuple[Figure, Axes]:
    """The unit square with a line for each row, over a legend that gives their `score`."""
    labels = [fill(f"{selection.name(row)}: {_score(selection, row, score)}", 46) for row in rows]
    lines = sum(label.count("\n") + 1.1 for label in labels)
    figure = Figure(figsize=(COLUMN, COLUMN + TEXT_LINE * lines), layout="constrained")
    axes = figure.subplots()
    for at, row in enumerate(rows):
        draw(axes, row, {"color": COLOURS[at], "linestyle": DASHES[at], "zorder": 10 - at})
    figure.legend(list(axes.lines), labels, loc="outside lower left", frameon=False, handlelength=3)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    return figure, axes


def _panels(selection: Selection, rows: Sequence[Row], across: int) -> tuple[Figure, list[Axes]]:
    """One for each row, under its name."""
    down = ceil(len(rows) / across)
    across = ceil(len(rows) / down)
    width = PAGE if across > 1 else COLUMN
    titles = [fill(selection.name(row), 54 // max(across, 2)) for row in rows]
    title = TEXT_LINE * max(each.count("\n") + 2 for each in titles)
    height = 0.8 + down * (title + (width - 1.1) / across)
    figure = Figure(figsize=(width, height), layout="constrained")
    grid = list(figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).flat)
    for axes in grid[len(rows) :]:
        axes.remove()
    for at, (axes, text) in enumerate(zip(grid, titles, strict=False)):
        axes.set_title(text)
        axes.tick_params(labelbottom=at + across >= len(rows))
    return figure, grid[: len(rows)]


def _with_predictions(selection: Selection, score: str) -> list[Row]:
    rows = (row for row in selection.board.rows if not selection.entries[row.id].stored_summary)
    return [row for row in rows if score in row.scores][:MOST_ROWS]


def _by_seed(selection: Selection, row: Row) -> list[Predictions]:
    return selection.entries[row.id].run.by_seed()


def _score(selection: Selection, row: Row, name: str) -> str:
    return f"{metric_name(name)}\u00a0{number(selection.board, name, row.scores[name].mean)}"


def _scope(selection: Selection, shown: Sequence[Row]) -> str:
    """Whom the plot counts, and whether it leaves rows out."""
    rows = selection.board.rows
    by_person = " Each prediction is a person's." * bool(rows[0].by_sample)
    some = f" It shows {len(shown)} of the {plural(len(rows), 'model')}."
    return by_person + some * (len(shown) < len(rows))
