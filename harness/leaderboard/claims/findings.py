"""What the rows say of a claim, as `bench claims --json` prints it."""

from collections.abc import Collection
from typing import Literal

from ...results.statistics.estimate import Interval
from ...specs.base import Frozen
from ...specs.task import Access

State = Literal["holds", "reversed", "not shown", "not yet run"]


class Side(Frozen):
    """One row of a pair."""

    label: str
    task: str
    protocol: str
    id: str | None = None  # of the current row that was used
    board: str | None = None  # that row's, as a folder


class PairFinding(Frozen):
    better: Side  # according to the source
    worse: Side
    metric: str
    margin: float | None  # the claimed lead
    state: State
    lead: float | None = None  # of `better`, so positive where the source is right, for any metric
    interval: Interval | None = None  # 95%, of the lead, for this pair alone
    excludes_margin: bool | None = None
    p_value: float | None = None  # after Holm's correction for the experiment's tested pairs
    remark: str | None = None  # why it has no verdict, or how it got one


class NeededCorpus(Frozen):
    name: str
    title: str
    access: Access
    obtain: str


class ExperimentFinding(Frozen):
    proxy: str | None  # how it departs from the source's experiment; None if it does not
    state: State
    pairs: list[PairFinding]
    commands: list[str]  # they make the rows that it lacks
    corpora: list[NeededCorpus]  # which those commands read


class ClaimFinding(Frozen):
    name: str
    sentence: str
    source: str
    note: str
    state: State  # that of `experiment`: a proxy never settles a claim
    experiment: ExperimentFinding
    proxies: list[ExperimentFinding]


def overall(states: Collection[State]) -> State:
    """A claim says that all its pairs hold, so only a reversed one can settle it alone."""
    for state in "reversed", "not yet run", "not shown":
        if state in states:
            return state
    return "holds" if states else "not yet run"
