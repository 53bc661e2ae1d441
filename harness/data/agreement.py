"""How far a corpus's raters agree."""

from collections import Counter
from collections.abc import Iterable, Sequence


def krippendorff_alpha(ratings: Iterable[Sequence[str]]) -> float | None:
    """For nominal labels, from those that each sample got. None if no two labels could differ.

    It is 1 minus the observed disagreement over that expected by chance (Krippendorff 2011,
    Computing Krippendorff's alpha-reliability). A sample with one label has no pair to compare.
    """
    units = [Counter(labels) for labels in ratings if len(labels) > 1]
    expected = _disagreement(sum(units, Counter[str]())) if units else 0
    return 1 - sum(map(_disagreement, units)) / expected if expected else None


def _disagreement(counts: Counter[str]) -> float:
    """The ordered pairs of labels that differ, over the number of partners that a label has."""
    total = counts.total()
    return (total**2 - sum(count**2 for count in counts.values())) / (total - 1)
