"""A report's plots, as PNG files."""

import io
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from matplotlib import get_cachedir, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text

from ..errors import plural
from ..escaping import visible
from ..leaderboard.formats.tables import p_text
from ..results.statistics.estimate import ALPHA
from .correlations import strongest
from .report import AnalysisReport, Correlations
from .subgroups import EVERYONE, SubgroupScore

# Okabe and Ito's colours, which colour-blind readers can tell apart.
A, B, CHANCE = "#D55E00", "#0072B2", "#999999"
STYLE: dict[Any, object] = {
    "text.parse_math": False,  # a tag or a class may hold a $
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": "medium",
}
LINE = 0.24  # inches for each bar or point


def draw(report: AnalysisReport, top: int) -> dict[str, bytes]:
    """By file name. A plot that no font can write is left out, and noted in the report."""
    files = {}
    with rc_context(STYLE):
        for name, title, figure in _figures(report, top):
            figure.suptitle(f"{report.title}\n{visible(title)}")
            if missing := _set_fonts(figure):
                report.skipped[f"{name}.png"] = (
                    f"No installed font has {min(missing)}. Install one, such as Noto Sans for its "
                    f"script, and delete matplotlib's list of fonts in {get_cachedir()}."
                )
                continue
            content = io.BytesIO()
            figure.savefig(content, format="png", dpi=150)
            files[f"{name}.png"] = content.getvalue()
    return files


def _set_fonts(figure: Figure) -> set[str]:
    """Add fonts for the letters that the default one lacks. Returns those that none has."""
    texts = figure.findobj(Text)

    def lacking(letters: set[str], path: str) -> set[str]:
        font = get_font(path)
        return {letter for letter in letters if not font.get_char_index(ord(letter))}

    letters = {letter for text in texts for letter in text.get_text() if letter.isalpha()}
    missing = lacking(letters, findfont(FontProperties()))
    for font in fontManager.ttflist:
        is_placeholder = font.name.replace(" ", "").startswith("LastResort")  # a box for anything
        if missing and not is_placeholder and (left := lacking(missing, font.fname)) != missing:
            missing = left
            for text in texts:
                text.set_fontfamily([*text.get_fontfamily(), font.name])
    return missing


def _figures(report: AnalysisReport, top: int) -> Iterator[tuple[str, str, Figure]]:
    if report.statistics:
        yield "statistics", "Text statistics: mean and standard deviation", _statistics(report)
    if report.vocabulary:
        yield "vocabulary", "Vocabulary", _vocabulary(report)
    for name, table in report.correlations.items():
        if any(row.significant for row in table.rows):
            title = f"{table.title}: the strongest with q < {ALPHA}"
            yield name, title, _correlations(table, top)
    for number, (heading, rows) in enumerate(groupby(report.subgroups, lambda r: r.heading), 1):
        yield f"subgroups_{number}", heading, _subgroups(report, list(rows))


def _statistics(report: AnalysisReport) -> Figure:
    names = list(dict.fromkeys(row.statistic for row in report.statistics))
    binary = len(report.statistics) == len(names)
    figure, panels = _panels(len(names), lines=report.task.target.width + 1)
    for name, axes in zip(names, panels, strict=True):
        rows = [row for row in report.statistics if row.statistic == name]
        marks = [(row.a, row.mean_a, row.std_a, A) for row in rows]
        marks += [(row.b, row.mean_b, row.std_b, B) for row in rows if binary]
        for line, (_, mean, std, colour) in enumerate(marks):
            axes.errorbar(mean, line, xerr=[[min(std, mean)], [std]], fmt="o", color=colour)
        _name_lines(axes, [mark[0] for mark in marks])
        q = f" (q {p_text(rows[0].q)})" if binary and rows[0].q is not None else ""
        axes.set(title=f"{name} per text{q}", xlim=0)
    return figure


def _vocabulary(report: AnalysisReport) -> Figure:
    measures = {"jaccard": "Jaccard index", "kl_a_b": "KL(a || b)", "kl_b_a": "KL(b || a)"}
    rows = report.vocabulary
    figure, panels = _panels(len(measures), lines=2 * len(rows))
    for (field, title), axes in zip(measures.items(), panels, strict=True):
        for suffix, label, colour, shift in (
            ("", "found", A, -0.2),
            ("_by_chance", "classes dealt out at random", CHANCE, 0.2),
        ):
            values = [getattr(row, field + suffix) for row in rows]
            lines = [line + shift for line in range(len(rows))]
            axes.bar_label(axes.barh(lines, values, 0.4, color=colour, label=label), fmt=" %.3f")
        _name_lines(axes, [f"a: {row.a}, b: {row.b}" for row in rows])
        axes.set(title=title, xmargin=0.12)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def _correlations(table: Correlations, top: int) -> Figure:
    contrasts = sorted({(row.a, row.b) for row in table.rows if row.significant})
    sides = [strongest(table.rows, a, top) for a, _ in contrasts]
    figure, panels = _panels(len(sides), max(len(more + less) for more, less in sides))
    for (a, b), (more, less), axes in zip(contrasts, sides, panels, strict=True):
        rows = [*more, *reversed(less)]
        colours = [A if row.r > 0 else B for row in rows]
        axes.barh(range(len(rows)), [row.r for row in rows], color=colours)
        axes.axvline(0, color="black", linewidth=0.8)
        _name_lines(axes, [row.feature for row in rows])
        reach = 1.05 * abs(table.rows[0].r)
        axes.set(xlim=(-reach, reach), xlabel="point-biserial r")
        axes.set_title(visible(f"← more in {b}"), loc="left", color=B)
        axes.set_title(visible(f"more in {a} →"), loc="right", color=A)
    return figure


def _subgroups(report: AnalysisReport, rows: Sequence[SubgroupScore]) -> Figure:
    figure, (axes,) = _panels(1, lines=2 * len(rows))
    scale = 100 if report.metric.percent else 1
    for line, row in enumerate(rows):
        if row.low is not None and row.high is not None:
            axes.hlines(line, scale * row.low, scale * row.high, color=B)
        if row.score is not None:
            axes.plot(scale * row.score, line, "o", color=B, mfc="white" if row.caution else B)
            if row.attribute == EVERYONE:
                axes.axvline(scale * row.score, color=CHANCE, linestyle=":", zorder=0)
    _name_lines(axes, [_subgroup_label(row) for row in rows])
    axes.set_xlabel(f"{report.metric.name}, with its 95% interval")
    return figure


def _subgroup_label(row: SubgroupScore) -> str:
    name = row.subgroup if row.attribute == EVERYONE else f"{row.attribute} {row.subgroup}"
    size = f"{plural(row.n_samples, 'sample')}, {plural(row.n_speakers, 'speaker')}"
    return f"{name} ({'; '.join(filter(None, [size, row.caution]))})"


def _panels(count: int, lines: int) -> tuple[Figure, list[Axes]]:
    """One above the other, each with room for so many lines."""
    figure = Figure((7.5, 0.9 + count * (0.7 + LINE * lines)), layout="constrained")
    return figure, list(figure.subplots(count, squeeze=False).flat)


def _name_lines(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), [visible(name) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
