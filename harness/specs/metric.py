"""A metric: a pure function of stored predictions."""

from .base import Implementation, Spec, TargetKind
from .task import Target


class MetricSpec(Spec):
    """`function(predictions)` gives a score, or NaN if the samples cannot define one."""

    function: Implementation
    target: TargetKind = "classification"
    needs_positive: bool = False  # only for binary targets with a positive class
    per_class: bool = False  # gives one score a class, reported as "name:class"
    higher_is_better: bool = True
    percent: bool = True  # a fraction that tables print as a percentage

    @property
    def sign(self) -> int:
        """A score times this is higher where it is better."""
        return 1 if self.higher_is_better else -1

    def applies_to(self, target: Target) -> bool:
        return self.target == target.kind and (bool(target.positive) or not self.needs_positive)

    def format(self, value: float) -> str:
        return f"{100 * value:.2f}" if self.percent else f"{value:.3f}"
