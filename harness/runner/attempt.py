"""One attempt at a unit. The process that computes it also locks it and stores it.

The lock then lasts exactly as long as the scratch folder is in use, and a cluster's work is kept
even if the command that submitted it has ended.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from ..models.devices import release_cached_memory, uses_cuda
from ..results.records import FailureRecord, UnitRecord
from ..results.store import Store
from .provenance import earlier_seconds
from .unit import Job, compute

OnStep = Callable[[int, int], None]


@dataclass(frozen=True)
class WorkerFailure:
    """The unit's process left no result, and no record of why."""

    error: str
    log: str = ""
    retry: bool = True  # False if another attempt would end the same way


# "taken": another command has stored the unit, or is computing it.
Reply = UnitRecord | FailureRecord | WorkerFailure | Literal["taken"]


def attempt(job: Job, store: Store, on_step: OnStep) -> Reply:
    with store.claim(job.identity, (job.seed, job.fold)) as scratch:
        if scratch is None:
            return "taken"
        with earlier_seconds(scratch) as earlier:
            record, artifacts = compute(replace(job, scratch=scratch), on_step)
        release_cached_memory()
        if isinstance(record, FailureRecord):
            store.save_failure(job.identity, record)
            return record
        record = _with_seconds_added(record, earlier)
        store.save_unit(job.identity, record, artifacts)
        return record


def spoils_process(reply: Reply) -> bool:
    """After some of CUDA's errors, every later call in that process fails too.

    A model may have wrapped the error in another, so any failure counts once CUDA is in use.
    """
    return isinstance(reply, FailureRecord) and uses_cuda()


def _with_seconds_added(record: UnitRecord, seconds: float) -> UnitRecord:
    total = round(record.provenance.seconds + seconds, 3)
    provenance = record.provenance.model_copy(update={"seconds": total})
    return record.model_copy(update={"provenance": provenance})
