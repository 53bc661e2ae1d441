"""A task's samples, with ids, order, groups and a fingerprint that depend on content alone."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..cache.input_digest import digest_input
from ..digests import digest
from ..errors import BenchError, Problems
from ..specs.task import Target, TaskSpec
from .dialogues import anonymised, dialogue_input_error
from .groups import connected_components, sample_links
from .inputs import Examples
from .samples import Label, Sample

ID_LENGTH = 16


class Dataset:
    """The samples in the order of their ids, which are hashes and so reveal nothing."""

    def __init__(self, task: TaskSpec, samples: Iterable[Sample]) -> None:
        samples = list(samples)
        _check(task, samples)
        by_id = _identify(task, _canonical(task, samples))
        self.task = task
        self.ids = sorted(by_id)
        self.samples = [by_id[id_] for id_ in self.ids]
        self.targets = _encode(task.target, [sample.target for sample in self.samples])
        self.learnable = np.array([sample.only != "test" for sample in self.samples])
        self.scorable = np.array([sample.only != "train" for sample in self.samples])
        # `groups` are what a grouped protocol keeps on one side of a split, and `ties` what every
        # protocol does. Each is named after its first sample.
        ids = np.array(self.ids)
        tied, links = sample_links(self.samples, infer=task.infer_groups)
        self.groups = ids[connected_components(links)]
        has_ties = any(sample.only or sample.tie for sample in self.samples)
        self.ties = ids[connected_components(tied)] if has_ties else ids
        # `people` is equal for samples that are scored as one, and None if each is scored alone.
        people = ids[connected_components([{"person": s.person} for s in self.samples])]
        self.people = None if np.array_equal(people, ids) else people
        self.synthetic = any(sample.synthetic for sample in self.samples)
        self.fingerprint = digest(
            task.target.classes,
            self.ids,
            self.groups.tolist(),
            [_labels(task, sample) for sample in self.samples],
            *([self.ties.tolist()] if has_ties else []),
            *([] if self.people is None else [{"people": self.people.tolist()}]),
        )

    def __len__(self) -> int:
        return len(self.ids)

    def class_counts(self) -> dict[str, int]:
        counts = Counter(sample.target for sample in self.samples)
        return {name: counts[name] for name in self.task.target.classes}

    def examples(self, inputs: Iterable[str], auxiliary: Sequence[str] = ()) -> Examples:
        """Every sample, with only the named inputs and auxiliary targets."""
        return Examples(
            self.ids,
            {name: [sample.inputs[name] for sample in self.samples] for name in inputs},
            self.targets,
            {
                target.name: _encode(target, [s.auxiliary.get(target.name) for s in self.samples])
                for target in self.task.auxiliary
                if target.name in auxiliary
            },
            self.groups,
        )


def _check(task: TaskSpec, samples: Sequence[Sample]) -> None:
    if not samples:
        raise BenchError(f"{task.name}: there are no samples.")
    problems, first_of = Problems(task.name), dict[str, Sample]()
    for number, sample in enumerate(samples, start=1):
        where = sample.origin or f"sample {number}"
        for name in task.inputs:
            if (value := sample.inputs.get(name)) is None:
                problems.add(f"{where}: it has no {name}")
            elif reason := dialogue_input_error(name, value):
                problems.add(f"{where}: its {name} {reason}")
        if sample.target is None and sample.split != "test":
            problems.add(f"{where}: it has no {task.target.name}")
        if sample.person and first_of.setdefault(sample.person, sample).target != sample.target:
            problems.add(f"{where}: its person has another {task.target.name} in another sample")
        auxiliary = [(target, sample.auxiliary.get(target.name)) for target in task.auxiliary]
        for target, label in [(task.target, sample.target), *auxiliary]:
            if label is not None and not _is_valid(target, label):
                expected = " or ".join(target.classes) or "a number"
                problems.add(f"{where}: its {target.name} is {label!r}, not {expected}")
    problems.raise_if_any()


def _is_valid(target: Target, label: str | float) -> bool:
    if target.classes:
        return label in target.classes
    return not isinstance(label, str) and math.isfinite(label)


def _canonical(task: TaskSpec, samples: Sequence[Sample]) -> list[Sample]:
    rows = [{name: canonical_input(s.inputs[name]) for name in task.inputs} for s in samples]
    opaque = anonymised(rows, [_labels(task, sample) for sample in samples])
    return [replace(sample, inputs=row) for sample, row in zip(samples, opaque, strict=True)]


def canonical_input(value: Any) -> Any:
    if isinstance(value, str):
        lines = value.replace("\r\n", "\n").replace("\r", "\n")
        return unicodedata.normalize("NFC", lines).strip()
    if isinstance(value, np.ndarray):
        value = value.copy()
        value.flags.writeable = False  # every fold and model shares it
    return value


def _labels(task: TaskSpec, sample: Sample) -> list[object]:
    labels = [sample.target, *(sample.auxiliary.get(target.name) for target in task.auxiliary)]
    plain = [label if label is None or isinstance(label, str) else float(label) for label in labels]
    return [*plain, sample.split, sample.fold, *([sample.only] if sample.only else [])]


def _identify(task: TaskSpec, samples: Sequence[Sample]) -> dict[str, Sample]:
    """An id is a hash of the content, and of which occurrence of that content this is."""
    contents = [
        digest({k: digest_input(v) for k, v in sample.inputs.items()}) for sample in samples
    ]
    # Salted with the content, so that the order of equal contents does not give their labels away.
    pairs = sorted(
        zip(contents, samples, strict=True), key=lambda p: digest(p[0], _labels(task, p[1]))
    )
    if task.pairing:  # a stock phrase in the external corpus must not change a training sample's id
        pairs.sort(key=lambda pair: pair[1].split == "test")
    seen: Counter[str] = Counter()
    by_id = {}
    for content, sample in pairs:
        by_id[digest(content, seen[content])[:ID_LENGTH]] = sample
        seen[content] += 1
    return by_id


def _encode(target: Target, labels: Sequence[Label]) -> np.ndarray:
    if target.classes:
        return np.array([-1 if label is None else target.classes.index(label) for label in labels])
    return np.array([np.nan if label is None else label for label in labels], dtype=float)
