"""A comparison: a statistic of two rows that were scored on the same task."""

from .base import Implementation, Spec


class ComparisonSpec(Spec):
    """A statistic of two rows that were scored on the same task.

    Parameters
    ----------
    name, summary
        What tables call it, and a line that defines it.
    function
        `function(a, b, comparisons)` gives a number, or None if there is too little evidence.
        `a` and `b` are `Evidence`, and `comparisons` is the number of pairs being compared.

    Examples
    --------
    >>> ComparisonSpec(name="gap", summary="Difference of means", function="my_plugin:gap")
    """

    function: Implementation
