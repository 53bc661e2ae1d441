"""Ranking the same rows over several tasks, by a mean rank in which each corpus counts once."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ...specs.base import Frozen
from .estimate import ALPHA, Interval
from .verdicts import Verdict, holm

DECIMALS = 6  # scores, and mean ranks, that agree to so many are equal


class TaskScores(NamedTuple):
    corpus: str
    scores: Mapping[str, float]  # by row, and higher where it is better
    verdicts: Sequence[Verdict]  # on those rows, as `corrected_together` leaves them


class MeanRank(Frozen):
    row: str
    mean_rank: float
    possible: Interval  # the best and the worst mean rank that the verdicts allow
    behind_first: bool  # the verdicts leave it no mean rank as good as that of a first row
    ranks: dict[str, float]  # by task; rows of equal score share the mean of their ranks


class TaskRank(NamedTuple):
    by_score: float
    best: int  # that the verdicts allow
    worst: int
    beaten_by: set[str | None]


def corrected_together(by_task: Mapping[str, Sequence[Verdict]]) -> dict[str, list[Verdict]]:
    """With Holm's correction over all tasks' pairs, so that the verdicts hold together at 95%.

    No p falls: a pair that its own board does not separate stays so.
    """
    raw = (verdict.p_unadjusted for verdicts in by_task.values() for verdict in verdicts)
    adjusted = iter(holm([p for p in raw if p is not None]))

    def corrected(verdict: Verdict) -> Verdict:
        if verdict.p_value is None:
            return verdict
        p = max(verdict.p_value, round(next(adjusted), DECIMALS))
        winner = verdict.winner if p < ALPHA else None
        return verdict.model_copy(update={"p_value": p, "winner": winner})

    return {task: list(map(corrected, verdicts)) for task, verdicts in by_task.items()}


def mean_ranks(tasks: Mapping[str, TaskScores]) -> list[MeanRank]:
    """Best first. Every task has the same rows, and the tasks of one corpus share its weight."""
    sizes = Counter(task.corpus for task in tasks.values())
    weights = [1 / (len(sizes) * sizes[task.corpus]) for task in tasks.values()]

    def mean(by_task: Iterable[float]) -> float:
        return round(sum(w * rank for w, rank in zip(weights, by_task, strict=True)), DECIMALS)

    rows = next(iter(tasks.values())).scores
    ranks = {row: [_rank(row, task) for task in tasks.values()] for row in rows}
    means = {row: mean(rank.by_score for rank in ranks[row]) for row in rows}
    first = [row for row in rows if means[row] == min(means.values())]

    def least_lag(row: str, leader: str) -> float:
        """How far behind it is at the least: on a task that the leader wins, one rank or more."""
        return mean(
            max(own.best - other.worst, 1) if leader in own.beaten_by else own.best - other.worst
            for own, other in zip(ranks[row], ranks[leader], strict=True)
        )

    return [
        MeanRank(
            row=row,
            mean_rank=means[row],
            possible=(mean(r.best for r in ranks[row]), mean(r.worst for r in ranks[row])),
            behind_first=any(least_lag(row, leader) > 0 for leader in first),
            ranks={task: rank.by_score for task, rank in zip(tasks, ranks[row], strict=True)},
        )
        for row in sorted(rows, key=means.__getitem__)
    ]


def _rank(row: str, task: TaskScores) -> TaskRank:
    own = round(task.scores[row], DECIMALS)
    scores = [round(score, DECIMALS) for score in task.scores.values()]
    by_score = sum(score > own for score in scores) + (scores.count(own) + 1) / 2
    beaten_by = {verdict.winner for verdict in task.verdicts if verdict.loser == row}
    wins = sum(verdict.winner == row for verdict in task.verdicts)
    return TaskRank(by_score, 1 + len(beaten_by), len(scores) - wins, beaten_by)
