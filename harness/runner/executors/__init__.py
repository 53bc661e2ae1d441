"""Computing units in other processes.

An executor is a module whose `run` takes jobs as it has room, and yields each with its reply.
Closing that generator stops whatever is under way.
"""

from collections.abc import Callable, Generator

from ..attempt import OnStep, Reply
from ..unit import Job

Replies = Generator[tuple[Job, Reply]]
Watch = Callable[[Job], OnStep]
