"""Verdicts on the rows of one board, whether their predictions are available or withheld."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from ..statistics.evidence import Evidence
from ..statistics.verdicts import PairTest, Verdict, compared, judge, pair_test
from .entry import Entry

NO_SHARED_TEST = "their predictions are withheld, and no publisher has held both runs"


def judge_entries(
    entries: Mapping[str, Entry],
    evidence: Mapping[str, Evidence],
    stored: Sequence[PairTest] = (),
    comparisons: int | None = None,
) -> list[Verdict]:
    """Every pair, under the names that both mappings share. `stored` tests name rows by id."""
    known = {(each.a, each.b): each for test in stored for each in (test, test.swapped())}
    evidence = compared(evidence)

    def test(a: str, b: str) -> PairTest:
        if not (entries[a].stored_summary or entries[b].stored_summary):
            return pair_test(a, b, evidence)
        made = known.get((entries[a].id, entries[b].id))
        return (
            made.model_copy(update={"a": a, "b": b})
            if made
            else PairTest(a=a, b=b, no_verdict=NO_SHARED_TEST)
        )

    tests = [test(a, b) for a, b in combinations(entries, 2)]
    at_chance = {name for name, entry in entries.items() if entry.chance and entry.chance.not_above}
    return judge(evidence, tests, at_chance=at_chance, comparisons=comparisons)
