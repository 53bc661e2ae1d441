"""What a worker does when it joins a run, before it takes a unit."""

from contextlib import suppress

from ..identity import code_of
from ..models.interface import Context
from ..specs.base import load
from .planned import ESTIMATOR, FEATURE_CACHE
from .unit import Job


def warm_up(job: Job) -> None:
    """Help to make the job's cached features, so that even a run of one unit uses every core."""
    if job.workload != "classical" or not {ESTIMATOR, FEATURE_CACHE} <= {
        *code_of(job.modules).sources
    }:
        return
    context = Context(job.target, job.auxiliary, job.seed, job.identity.language)
    # A model may have no features until it is fitted. Any other error is the unit's to record.
    with suppress(Exception):
        load(job.implementation)(job.params, context).features(job.train.inputs)
