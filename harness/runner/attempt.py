"""One try at a unit. The process that computes it also claims it and stores it.

So the claim ends exactly when its use of the scratch folder does, and a cluster's work is kept
even if the command that asked for it is gone.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from ..data.inputs import Examples
from ..results.records import FailureRecord, UnitRecord
from ..results.store import Store
from .provenance import earlier_seconds
from .unit import Job, compute

OnStep = Callable[[int, int], None]


@dataclass(frozen=True, eq=False)
class Assignment:
    job: Job
    store: Store
    corpus: Examples  # what the job's parts were taken from


@dataclass(frozen=True)
class CutShort:
    """The unit's process left no result, and no record of why."""

    error: str
    log: str = ""
    retry: bool = True  # unless the unit is surely to blame


# "taken": another command has stored the unit, or is computing it.
Reply = UnitRecord | FailureRecord | CutShort | Literal["taken"]


def attempt(job: Job, store: Store, on_step: OnStep) -> Reply:
    with store.claim(job.identity, (job.seed, job.fold)) as scratch:
        if scratch is None:
            return "taken"
        with earlier_seconds(scratch) as earlier:
            outcome = compute(replace(job, scratch=scratch), on_step)
        if isinstance(outcome.record, FailureRecord):
            store.save_failure(job.identity, outcome.record)
            return outcome.record
        record = _with_seconds_added(outcome.record, earlier)
        store.save_unit(job.identity, record, outcome.artifacts)
        return record


def _with_seconds_added(record: UnitRecord, seconds: float) -> UnitRecord:
    total = round(record.provenance.seconds + seconds, 3)
    provenance = record.provenance.model_copy(update={"seconds": total})
    return record.model_copy(update={"provenance": provenance})
