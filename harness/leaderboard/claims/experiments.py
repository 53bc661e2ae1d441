"""The experiments that bear on a claim: the source's own, and its proxies."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...errors import BenchError
from ...registry import installed
from ...specs.claim import Claim, ClaimedPair
from .rows import NeededRow


@dataclass(frozen=True)
class Contrast:
    """A claimed pair, checked against the installed plugins."""

    better: NeededRow
    worse: NeededRow
    metric: str
    margin: float | None  # on the scale of our scores: a fraction, not a percentage

    def __post_init__(self) -> None:
        if self.better == self.worse:
            raise BenchError(f"{self.better.label} is set against itself.")
        metric = installed().metrics[self.metric]
        for row in self.rows:
            task = installed().tasks[row.task]
            if reason := installed().models[row.model].incompatibility(task, row.params):
                raise BenchError(f"{reason}.")
            if metric.per_class or not metric.applies_to(task.target):
                raise BenchError(f"{metric.name} gives no single score on {task.name}.")

    @property
    def rows(self) -> tuple[NeededRow, NeededRow]:
        return self.better, self.worse


@dataclass(frozen=True)
class Experiment:
    contrasts: tuple[Contrast, ...]
    proxy: str | None = None  # how it departs from the source's; None if it does not


def experiments(claim: Claim) -> list[Experiment]:
    """The source's own comes first. A `BenchError` says what in the claim cannot be run."""
    if claim.analysis:
        installed().tasks[claim.analysis]
        return [Experiment(())]
    found = [*_in_each_profile([*map(_as_claimed, claim.pairs)])]
    by_proxy = defaultdict(list)
    for pair in claim.pairs:
        if pair.proxy:
            by_proxy[pair.proxy].append(_on_other_task(pair, pair.proxy))
    for pair in claim.proxy_pairs:
        by_proxy[pair.task].append(replace(_as_claimed(pair), margin=None))
    for task, contrasts in by_proxy.items():
        found += _in_each_profile(contrasts, f"on {task}")
    return found


def _as_claimed(pair: ClaimedPair) -> Contrast:
    metric = installed().metrics[pair.metric or installed().tasks[pair.task].main_metric]
    return Contrast(
        NeededRow.of(pair.better, pair.task, pair.protocol),
        NeededRow.of(
            pair.worse, pair.worse_task or pair.task, pair.worse_protocol or pair.protocol
        ),
        metric.name,
        pair.margin and pair.margin / (100 if metric.percent else 1),
    )


def _on_other_task(pair: ClaimedPair, task: str) -> Contrast:
    """Under that task's default protocol. The claimed margin says nothing of another corpus."""
    is_main = pair.metric in (None, installed().tasks[pair.task].main_metric)
    metric = pair.metric if pair.metric and not is_main else installed().tasks[task].main_metric
    return Contrast(NeededRow.of(pair.better, task), NeededRow.of(pair.worse, task), metric, None)


def _in_each_profile(contrasts: Sequence[Contrast], where: str = "") -> Iterator[Experiment]:
    in_paper = tuple(dict.fromkeys(contrasts))
    in_cpu = tuple(replace(c, better=c.better.in_cpu(), worse=c.worse.in_cpu()) for c in in_paper)
    yield Experiment(in_paper, where or None)
    if in_cpu != in_paper:
        yield Experiment(in_cpu, f"{where} in the cpu profile".strip())
