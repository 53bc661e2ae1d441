"""Which of several rows differ: every pair is tested, and Holm's correction covers them all.

Correcting for all pairs, not only those with the best row, allows for its being picked as best.
"""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from ...registry import built_in
from ...specs.base import Frozen, load
from .estimate import ALPHA, SMALLEST_P, Interval
from .evidence import Evidence
from .seeds import design_effect

TEST = "paired_t"  # the comparison that decides
BESIDE = "aso"  # the one shown beside it
NO_SKILL = "the leading row is not above chance, so the gap shows no skill"


class PairTest(Frozen):
    """The part of a verdict that needs both rows' predictions."""

    a: str
    b: str
    interval: Interval | None = None  # 95%, of a − b, for this pair alone
    p_unadjusted: float | None = None
    no_verdict: str | None = None  # why there can be no winner

    def swapped(self) -> "PairTest":
        interval = self.interval and (0 - self.interval[1], 0 - self.interval[0])
        return self.model_copy(update={"a": self.b, "b": self.a, "interval": interval})


class Verdict(PairTest):
    difference: float  # a − b
    p_value: float | None  # after Holm's correction
    aso_eps_min: float | None  # of "a is better than b"
    winner: str | None

    @property
    def loser(self) -> str | None:
        return {self.a: self.b, self.b: self.a}.get(self.winner or "")


def compared(rows: Mapping[str, Evidence]) -> dict[str, Evidence]:
    """The rows, each with what all of them show of the seeds' noise."""
    effect = design_effect(filter(None, (row.seed_variance for row in rows.values())))
    return {name: replace(row, design_effect=effect) for name, row in rows.items()}


def pair_test(a: str, b: str, rows: Mapping[str, Evidence]) -> PairTest:
    """The test of two of the `compared` rows."""
    if not (difference := rows[a].minus(rows[b])):
        return PairTest(a=a, b=b, no_verdict=rows[a].unpaired_because(rows[b]))
    p = load(built_in().comparisons[TEST].function)(rows[a], rows[b], 1)
    low, high = difference.interval()
    if rows[a].metric.percent:  # two seeds can give a margin wider than any difference of shares
        low, high = max(low, -1), min(high, 1)
    # Three digits, so that the last bits of a library's quantiles never reach a board.
    return PairTest(a=a, b=b, interval=(low, high), p_unadjusted=float(f"{p:.3g}"))


def judge(
    rows: Mapping[str, Evidence],
    tests: Sequence[PairTest] | None = None,
    *,
    at_chance: Container[str] = (),
    comparisons: int | None = None,
) -> list[Verdict]:
    """A verdict on every pair of `rows`, in their order, or on `tests` that were made earlier.

    A row that is `at_chance` wins nothing. ASO is corrected for `comparisons`, or for all pairs.
    """
    if tests is None:
        rows = compared(rows)
        tests = [pair_test(a, b, rows) for a, b in combinations(rows, 2)]
    aso = load(built_in().comparisons[BESIDE].function)
    adjusted = iter(holm([test.p_unadjusted for test in tests if test.p_unadjusted is not None]))
    verdicts = []
    for test in tests:
        a, b = rows[test.a], rows[test.b]
        p = None if test.p_unadjusted is None else max(round(next(adjusted), 6), SMALLEST_P)
        ahead = test.a if (a.mean > b.mean) == a.metric.higher_is_better else test.b
        winner = ahead if p is not None and p < ALPHA else None
        if winner is not None and winner in at_chance:
            test, winner = test.model_copy(update={"no_verdict": NO_SKILL}), None
        verdicts.append(
            Verdict(
                **dict(test),
                difference=a.mean - b.mean,
                p_value=p,
                aso_eps_min=aso(a, b, comparisons or len(tests)),
                winner=winner,
            )
        )
    return verdicts


def possible_ranks(verdicts: Sequence[Verdict]) -> dict[str, tuple[int, int]]:
    """The best and worst rank that the verdicts on all pairs leave each row that was tested."""
    rows = {row for verdict in verdicts for row in (verdict.a, verdict.b)}
    tested = {row for v in verdicts if v.p_value is not None for row in (v.a, v.b)}
    wins = Counter(verdict.winner for verdict in verdicts)
    losses = Counter(verdict.loser for verdict in verdicts)
    return {row: (1 + losses[row], len(rows) - wins[row]) for row in tested}


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()
