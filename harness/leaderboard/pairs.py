"""Verdicts on the rows of one board, whether their predictions are available or withheld."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from ..results.statistics.chance import Chance
from ..results.statistics.evidence import Evidence
from ..results.statistics.verdicts import PairTest, Verdict, compared, judge, pair_test
from .entry import Entry

NO_SHARED_TEST = "their predictions are withheld, and no publisher has held both runs"
MAIN_METRIC_ONLY = "their predictions are withheld, so only the main metric can have been tested"


def judge_entries(
    entries: Mapping[str, Entry],
    evidence: Mapping[str, Evidence],
    chance: Mapping[str, Chance | None],
    stored: Sequence[PairTest] = (),
    comparisons: int | None = None,
) -> list[Verdict]:
    """Every pair, under the names that the mappings share. `stored` tests name rows by id."""
    known = {(each.a, each.b): each for test in stored for each in (test, test.swapped())}
    evidence = compared(evidence)

    def test(a: str, b: str) -> PairTest:
        if not (entries[a].stored_summary or entries[b].stored_summary):
            return pair_test(a, b, evidence)
        if evidence[a].metric.name != entries[a].record.main_metric:
            return PairTest(a=a, b=b, no_verdict=MAIN_METRIC_ONLY)
        if made := known.get((entries[a].id, entries[b].id)):
            return made.model_copy(update={"a": a, "b": b})
        return PairTest(a=a, b=b, no_verdict=NO_SHARED_TEST)

    tests = [test(a, b) for a, b in combinations(entries, 2)]
    at_chance = {name for name, found in chance.items() if found and found.not_above}
    return judge(evidence, tests, at_chance=at_chance, comparisons=comparisons)
