"""Computing units in other processes.

An executor is a generator: it takes jobs as it has room, and yields each with its reply. Closing
it stops whatever is under way.
"""

from collections.abc import Callable, Generator, Iterable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING

from ..attempt import OnStep, Reply
from ..unit import Job

if TYPE_CHECKING:  # every worker imports this package, and needs neither
    from ..config import ExecutionOptions
    from ..planned import PlannedRun

Replies = Generator[tuple[Job, Reply]]
Watch = Callable[[Job], OnStep]


def dispatch(
    jobs: Iterable[Job], runs: Mapping[str, "PlannedRun"], options: "ExecutionOptions", watch: Watch
) -> Replies:
    """`runs` has the jobs' runs by key."""
    from .packing import JobPacker

    packer = JobPacker(lambda key: runs[key].examples, options.results, options.timeout)
    return import_module(f"{__name__}.{options.executor}").run(jobs, packer, options, watch)
