"""The metrics that a caller asks to see, checked before any work."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..errors import BenchError
from ..registry import installed
from ..results.hard_labels import scorable
from ..results.records import RunRecord
from ..results.scorer import Scorer
from ..runner.parsing import Names, split_names
from ..specs.metric import MetricSpec
from ..specs.task import Target
from .evaluate_adapter import PREFIX, evaluate_metrics


@dataclass(frozen=True)
class Metrics:
    """For each target, every registered metric and those that `evaluate` was asked for."""

    asked: dict[Target, list[MetricSpec]]

    @staticmethod
    def of(names: Names, targets: Iterable[Target]) -> "Metrics":
        asked: dict[Target, list[MetricSpec]] = {target: [] for target in targets}
        for word in dict.fromkeys(split_names(names)):
            found = {target: _metrics(word, target) for target in asked}
            if not any(found.values()):
                raise BenchError(f"{word} scores none of these tasks. See `bench info {word}`.")
            for target, metrics in found.items():
                if same := {m.name for m in metrics} & {m.name for m in asked[target]}:
                    raise BenchError(f"Two of the metrics would both be shown as {min(same)}.")
                asked[target] += metrics
        return Metrics(asked)

    def for_run(self, record: RunRecord) -> dict[str, MetricSpec]:
        every = [*installed().metrics, *self.asked[record.target]]
        return {metric.name: metric for metric in scorable(record, every)}

    def asked_for(self, target: Target) -> dict[str, MetricSpec]:
        """By the names of their scores."""
        return {
            name: metric for metric in self.asked[target] for name in metric.score_names(target)
        }


def single_score(word: str, target: Target) -> MetricSpec:
    """The registered metric, or the one class's score such as "class_f1:ictal", that is named."""
    if word.startswith(PREFIX):
        raise BenchError(f"{word} does not say whether higher is better. Register it as a metric.")
    name, colon, class_ = word.strip().partition(":")
    metric = installed().metrics[name.lower()]
    if not metric.applies_to(target):
        raise BenchError(f"{metric.name} does not score this task. See `bench info {metric.name}`.")
    names, wanted = metric.score_names(target), metric.name + colon + class_
    if wanted not in names:
        raise BenchError(f"Name one score of {metric.name}: {', '.join(names)}.")
    if not metric.per_class:
        return metric
    scorer, index = Scorer(metric), names.index(wanted)
    fields = {"name": wanted, "per_class": False, "function": lambda each: scorer(each)[index]}
    return metric.model_copy(update=fields)


def _metrics(word: str, target: Target) -> list[MetricSpec]:
    if word.startswith(PREFIX):
        return evaluate_metrics(word, target)
    metric = installed().metrics[word.lower()]
    return [metric] if metric.applies_to(target) else []
