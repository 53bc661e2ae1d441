"""A metric: a pure function of stored predictions."""

from .base import Implementation, Spec, TargetKind
from .task import Target


class MetricSpec(Spec):
    """A score that is computed from stored predictions.

    Parameters
    ----------
    name, summary
        What tables call it, and a line that defines it.
    function
        `function(predictions)` gives a score, or NaN if the samples cannot define one. If it
        raises, the score is left out, with a warning.
    target
        The kind of target that it scores.
    needs_two_classes
        It applies only to a target of two classes, and is given only samples that hold both.
    needs_positive
        It applies only to a target of two classes of which one is positive.
    per_class
        It gives one score a class, reported as "name:class".
    higher_is_better
        False for an error.
    percent
        It is a fraction from 0 to 1, which tables print as a percentage.

    Examples
    --------
    >>> MetricSpec(name="youden", summary="Youden's J", function="my_metrics:youden",
    ...            needs_two_classes=True, percent=False)
    """

    function: Implementation
    target: TargetKind = "classification"
    needs_two_classes: bool = False
    needs_positive: bool = False
    per_class: bool = False
    higher_is_better: bool = True
    percent: bool = True

    @property
    def sign(self) -> int:
        """A score times this is higher where it is better."""
        return 1 if self.higher_is_better else -1

    def applies_to(self, target: Target) -> bool:
        return (
            self.target == target.kind
            and (len(target.classes) == 2 or not self.needs_two_classes)
            and (bool(target.positive) or not self.needs_positive)
        )

    def score_names(self, target: Target) -> list[str]:
        return [f"{self.name}:{name}" for name in target.classes] if self.per_class else [self.name]

    def format(self, value: float) -> str:
        return f"{100 * value:z.2f}" if self.percent else f"{value:z.3f}"
