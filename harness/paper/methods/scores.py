"""How the rows were scored and tested, and what came of it."""

from collections.abc import Iterator

from ...errors import plural
from ...leaderboard.board import Row
from ...leaderboard.formats.answer import and_list, p_phrase
from ...leaderboard.formats.tables import (
    chance_text,
    gap_interval_text,
    home_line,
    interval_text,
    number,
)
from ...registry import installed
from ...results.statistics.estimate import ALPHA
from ...results.statistics.evidence import MAX_BLOCKS, has_steps
from ...specs.metric import MetricSpec
from ..names import metric_name
from ..selection import Selection


def statistics(selection: Selection) -> Iterator[list[str]]:
    """Paragraphs, on those tests alone that were made."""
    board, main = selection.board, installed().metrics[selection.board.main_metric]
    has_folds, classifies = len(selection.best.run.folds) > 1, bool(board.target.classes)
    pooled = ", after pooling its predictions of all folds" * has_folds
    within = (
        f"{'AUROC and MCC' if classifies else 'Correlations'} compare samples only within a fold, "
        "unless a caveat says that the folds were ranked together."
    )
    blocks = f", dealt into {MAX_BLOCKS} blocks" * (board.rows[0].n_groups > MAX_BLOCKS)
    interval = (
        "A model's 95% interval adds the variance over its seeds, if it has several, to that of a "
        f"jackknife over the test groups{blocks}."
    )
    yield [
        f'The main metric was {metric_name(main.name)}: "{main.summary}".',
        f"Each seed was scored alone{pooled}.",
        within * has_folds,
        "We report the mean over seeds, and their standard deviation without Bessel's correction.",
        (interval + _shape(main)) * any(row.interval for row in board.rows),
    ]
    if tested := sum(pair.p_value is not None for pair in board.pairs):
        variances = [
            "a jackknife of the difference over the test groups",
            "each model's variance over seeds",
            *["an allowance of one more disagreement each way"] * has_steps(main, board.target),
        ]
        yield [
            "Models were compared by a two-sided paired t test that adds these variances: "
            f"{and_list(variances)}.",
            f"The p values have Holm's correction for {plural(tested, 'pair')} of the models "
            f"shown, and one below {ALPHA} separates two models.",
            "A difference's 95% interval is for its pair alone.",
            "The variation between training sets was not measured.",
        ]
    if any(row.chance and row.chance.p_value is not None for row in board.rows):
        yield [
            "Each model was also tested against chance, which is what its own predictions would "
            "score against unrelated labels.",
            "The one-sided p value is the larger of two: from exchanging whole groups' labels, and "
            "from a t test. No model was retrained for it, and it has no correction.",
        ]


def _shape(metric: MetricSpec) -> str:
    if metric.percent:
        return " It is Wilson's, at the effective sample size, and widened for few groups or seeds."
    return "" if metric.higher_is_better else " It is on a log scale, and widened upwards."


def results(selection: Selection) -> Iterator[str]:
    board = selection.board
    yield from (" ".join(_result(selection, row)) for row in board.rows)
    if line := home_line(board):
        yield line
    if best := board.literature_best:
        theirs, ours = (number(board, board.main_metric, each) for each in (best.theirs, best.ours))
        yield (
            f"The best comparable figure that bench lists from the literature, {theirs} "
            f"({best.name}; {best.source}), is {best.position} the interval of "
            f"{selection.name(board.rows[0])}: "
            f"{ours}{' by fold' * best.by_fold}, {interval_text(board, best.interval)}."
        )


def _result(selection: Selection, row: Row) -> Iterator[str]:
    board, main = selection.board, selection.board.main_metric
    best, unit = selection.name(board.rows[0]), "%" * board.metrics[main].percent
    score = number(board, main, row.scores[main].mean) + unit
    interval = f" (95% interval {interval_text(board, row.interval)})" * bool(row.interval)
    yield f"{selection.name(row)}: {metric_name(main)} {score}{interval}."
    if row.chance:
        yield f"Against chance: {chance_text(board, row)}."
    if (pair := board.against_best().get(row.id)) and pair.no_verdict:
        yield f"There is no verdict against {best}: {pair.no_verdict}."
    elif pair:
        verdict = "behind" if pair.winner else "not separated from"
        gap = number(board, main, -pair.difference, "+")
        within = f"{gap_interval_text(board, pair)}; {p_phrase(pair.p_value)}"
        yield f"It is {verdict} {best}: a difference of {gap} ({within})."
    if row.home:
        yield f"At home it scores {number(board, main, row.home.score.mean)}{unit}."
