"""Ranking the same rows over several tasks, by a mean rank in which each corpus counts once."""

from collections import Counter
from collections.abc import Mapping, Sequence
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
    ranks: dict[str, float]  # by task; rows of equal score share the mean of their ranks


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

    def mean(by_task: Sequence[float]) -> float:
        return round(sum(w * rank for w, rank in zip(weights, by_task, strict=True)), DECIMALS)

    found = []
    for row in next(iter(tasks.values())).scores:
        ranks, best, worst = zip(*(_ranks(row, task) for task in tasks.values()), strict=True)
        found.append(
            MeanRank(
                row=row,
                mean_rank=mean(ranks),
                possible=(mean(best), mean(worst)),
                ranks=dict(zip(tasks, ranks, strict=True)),
            )
        )
    return sorted(found, key=lambda each: each.mean_rank)


def _ranks(row: str, task: TaskScores) -> tuple[float, int, int]:
    """The row's rank by score, then the best and the worst that the verdicts allow."""
    own = round(task.scores[row], DECIMALS)
    scores = [round(score, DECIMALS) for score in task.scores.values()]
    rank = sum(score > own for score in scores) + (scores.count(own) + 1) / 2
    losses = sum(verdict.loser == row for verdict in task.verdicts)
    wins = sum(verdict.winner == row for verdict in task.verdicts)
    return rank, 1 + losses, len(scores) - wins
