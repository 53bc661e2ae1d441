"""Scores by gender and age, from stored predictions."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..data.dataset import Dataset
from ..errors import UnavailableError, plural
from ..leaderboard.entry import Entry, distinct_labels, latest_versions
from ..results.predictions import Predictions
from ..results.run import Run
from ..results.statistics.evidence import Evidence
from ..specs.metric import MetricSpec
from .attributes import in_order, subgroup

EVERYONE = "all"
# Below either count, a subgroup is said to be small.
ENOUGH_SAMPLES, ENOUGH_SPEAKERS = 30, 10


class SubgroupScore(NamedTuple):
    row: str
    protocol: str
    split: str
    labels: str  # the caveats to show beside the row's scores
    attribute: str
    subgroup: str
    n_samples: int
    n_speakers: int  # groups of samples that are not independent
    class_counts: str
    metric: str
    score: float | None  # the mean over seeds; None if these samples cannot define it
    low: float | None  # of the 95% interval
    high: float | None
    small: bool
    lacks_a_class: bool  # so its score does not measure what the others' do

    @property
    def heading(self) -> str:
        return "; ".join(filter(None, [f"{self.row}, protocol {self.protocol}", self.labels]))

    @property
    def caution(self) -> str:
        applies = {"small": self.small, "lacks a class": self.lacks_a_class}
        return ", ".join(caution for caution, true in applies.items() if true)


def score_subgroups(
    runs: Sequence[Run], dataset_of: Callable[[str], Dataset], metric: MetricSpec
) -> tuple[list[SubgroupScore], dict[str, str]]:
    """The scores of each row's latest version, and why any run was left out.

    `dataset_of` gives a protocol's dataset, as the corpus is now.
    """
    usable, left_out = defaultdict(list), {}
    for run in runs:
        identity = run.record.identity
        try:
            _check(run, dataset_of)
            usable[identity.protocol, identity.split].append(Entry.of(run))
        except UnavailableError as error:
            where = f"{identity.protocol}, {identity.key[:12]}"
            left_out[f"{run.record.name} ({where})"] = str(error)
    scores: list[SubgroupScore] = []
    for (protocol, _), entries in sorted(usable.items()):
        latest = list(latest_versions(sorted(entries, key=lambda e: e.recency)).values())
        names = distinct_labels(latest)
        for entry in sorted(latest, key=lambda entry: names[entry.id]):
            scores += _scores(names[entry.id], entry.run, dataset_of(protocol), metric)
    return scores, left_out


def _check(run: Run, dataset_of: Callable[[str], Dataset]) -> None:
    identity = run.record.identity
    if run.missing:
        raise UnavailableError(f"It lacks {plural(len(run.missing), 'unit')}.")
    if identity.data_fingerprint != dataset_of(identity.protocol).fingerprint:
        raise UnavailableError("It was run on other data.")


def _scores(name: str, run: Run, dataset: Dataset, metric: MetricSpec) -> Iterator[SubgroupScore]:
    identity = run.record.identity
    ids = np.array(run.scored_ids)
    by_seed = run.by_seed()
    sizes = Counter(dataset.people if run.record.n_people else None)
    for attribute, value, rows in _members(ids, dataset):
        evidence = Evidence.of([seed.take(rows) for seed in by_seed], metric)
        evidence = replace(evidence, deterministic=run.record.deterministic)
        defined = math.isfinite(evidence.mean)
        low, high = (defined and evidence.interval()) or (None, None)
        # A sample may be in the validation part of several folds.
        samples = by_seed[0].take(rows[np.unique(ids[rows], return_index=True)[1]])
        speakers, classes = len(set(samples.groups)), _class_counts(samples)
        yield SubgroupScore(
            row=name,
            protocol=identity.protocol,
            split=identity.split,
            labels=", ".join([*run.labels, *["scored by person"] * bool(sizes)]),
            attribute=attribute,
            subgroup=value,
            n_samples=sum(sizes[id_] or 1 for id_ in {*ids[rows]}),
            n_speakers=speakers,
            class_counts=", ".join(f"{label} {count}" for label, count in classes.items()),
            metric=metric.name,
            score=evidence.mean if defined else None,
            low=low,
            high=high,
            small=len(samples) < ENOUGH_SAMPLES or speakers < ENOUGH_SPEAKERS,
            lacks_a_class=0 in classes.values(),
        )


def _members(ids: np.ndarray, dataset: Dataset) -> Iterator[tuple[str, str, np.ndarray]]:
    """Each attribute, each of its subgroups, and which of `ids` are in it."""
    yield EVERYONE, EVERYONE, np.arange(len(ids))
    written = {id_: s.attributes for id_, s in zip(dataset.ids, dataset.samples, strict=True)}
    for attribute in dict.fromkeys(name for own in written.values() for name in own):
        names = np.array([subgroup(attribute, written[id_].get(attribute, "")) for id_ in ids])
        for name in sorted(set(names.tolist()), key=in_order):
            yield attribute, name, np.flatnonzero(names == name)


def _class_counts(predictions: Predictions) -> dict[str, int]:
    classes = enumerate(predictions.target.classes)
    return {name: int(np.sum(predictions.truth == index)) for index, name in classes}
