"""A report for the terminal: the strongest correlations, and the other tables whole."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest
from textwrap import fill

from tabulate import tabulate

from ..escaping import visible
from ..leaderboard.formats.tables import p_text
from ..leaderboard.formats.terminal import WIDTH
from ..results.statistics.estimate import ALPHA
from .correlations import strongest
from .report import AnalysisReport, Correlations
from .subgroups import ENOUGH_SAMPLES, ENOUGH_SPEAKERS


def report_text(report: AnalysisReport, top: int) -> str:
    heading = f"{report.title}\n{'=' * len(report.title)}"
    parts = [
        "\n".join([heading, *map(_wrapped, [report.terms, *report.notes])]),
        *_statistics(report),
        *_vocabulary(report),
        *(part for table in report.correlations.values() for part in _correlations(table, top)),
        *_subgroups(report),
    ]
    if report.skipped:
        reasons = (_wrapped(f"{part}: {why}", "  ") for part, why in report.skipped.items())
        parts.append("\n".join(["Left out", *reasons]))
    return "\n\n".join(parts)


def _statistics(report: AnalysisReport) -> Iterator[str]:
    for (a, b), rows in groupby(report.statistics, lambda row: (row.a, row.b)):
        cells = (
            [
                row.statistic,
                f"{row.mean_a:.2f} ± {row.std_a:.2f}",
                f"{row.mean_b:.2f} ± {row.std_b:.2f}",
                "" if row.t is None else f"{row.t:.2f}",
                p_text(row.q) + (" *" if row.significant else ""),
            ]
            for row in rows
        )
        title = f"Text statistics ({report.rule.t_test}; * q < {ALPHA} after Benjamini-Hochberg)"
        yield _table(title, ["per text", a, b, "t", "q"], cells)


def _vocabulary(report: AnalysisReport) -> Iterator[str]:
    if report.vocabulary:
        cells = (
            [
                row.a,
                row.b,
                f"{row.jaccard:.4f} ({row.jaccard_by_chance:.4f})",
                f"{row.kl_a_b:.4f} ({row.kl_a_b_by_chance:.4f})",
                f"{row.kl_b_a:.4f} ({row.kl_b_a_by_chance:.4f})",
            ]
            for row in report.vocabulary
        )
        title = "Vocabulary (in brackets, with the classes dealt out at random)"
        yield _table(title, ["a", "b", "Jaccard", "KL(a || b)", "KL(b || a)"], cells)


def _correlations(table: Correlations, top: int) -> Iterator[str]:
    significant = sum(row.significant for row in table.rows)
    yield _wrapped(
        f"{table.title}: {significant} of {len(table.rows)} point-biserial correlations have "
        f"q < {ALPHA}"
    )
    for a, b in sorted({(row.a, row.b) for row in table.rows if row.significant}):
        sides = [
            [(row.feature, f"{row.r:+.3f}") for row in side]
            for side in strongest(table.rows, a, top)
        ]
        cells = ([*left, *right] for left, right in zip_longest(*sides, fillvalue=("", "")))
        yield _table("", [f"more in {a}", "r", f"more in {b}", "r"], cells)


def _subgroups(report: AnalysisReport) -> Iterator[str]:
    metric = report.metric
    for title, rows in groupby(report.subgroups, lambda row: row.heading):
        cells = (
            [
                row.attribute,
                row.subgroup,
                str(row.n_samples),
                str(row.n_speakers),
                "none" if row.score is None else metric.format(row.score),
                " to ".join(metric.format(end) for end in (row.low, row.high) if end is not None),
                row.caution,
            ]
            for row in rows
        )
        yield _table(
            title, ["by", "", "samples", "speakers", metric.name, "95% interval", ""], cells
        )
    if any(row.small for row in report.subgroups):
        yield _wrapped(
            f"A small subgroup has under {ENOUGH_SAMPLES} samples or {ENOUGH_SPEAKERS} speakers: "
            "its score says little about others of that gender or age."
        )


def _table(title: str, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = [[visible(cell) for cell in row] for row in [headers, *rows]]
    return f"{visible(title)}\n{tabulate(cells[1:], cells[0], disable_numparse=True)}".lstrip("\n")


def _wrapped(text: str, indent: str = "") -> str:
    line = visible(" ".join(text.split()))
    return fill(
        line, WIDTH, initial_indent=indent, subsequent_indent=2 * indent, break_on_hyphens=False
    )
