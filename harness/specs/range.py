"""The values that `bench tune` may try for a parameter."""

from math import isfinite
from typing import Annotated, Any

from pydantic import Field
from pydantic.dataclasses import dataclass


@dataclass(frozen=True)
class Range:
    """The numbers that `bench tune` may try. An integer parameter gets only integers.

    Parameters
    ----------
    low, high
        The ends, both included.
    log
        Draw on a logarithmic scale.

    Examples
    --------
    >>> str(Range(0.001, 10, log=True))
    '0.001..10:log'
    """

    low: float
    high: float
    log: bool = False

    def __post_init__(self) -> None:
        if not (isfinite(self.low) and isfinite(self.high) and self.low < self.high):
            raise ValueError("a range goes from a lower number to a higher one")
        if self.log and self.low <= 0:
            raise ValueError("a logarithmic range lies above 0")

    def __str__(self) -> str:
        """As `--range` takes it."""
        low, high = (str(end).removesuffix(".0") for end in (self.low, self.high))
        return f"{low}..{high}" + (":log" if self.log else "")


Choices = Annotated[tuple[Any, ...], Field(min_length=1)]

# By parameter. A dot reaches into a mapping, as in "group_lr.pretrained".
Ranges = dict[str, Range | Choices]
