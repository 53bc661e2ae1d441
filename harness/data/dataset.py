"""A task's samples, with ids, order, groups and a fingerprint that follow from meaning alone."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..digests import digest
from ..errors import BenchError, Problems
from ..specs.task import Target, TaskSpec
from .dialogues import DIALOGUE_INPUTS, GENDERS, NAMES, anonymised
from .inputs import Examples
from .samples import Label, Sample, digest_input

ID_LENGTH = 16


class Dataset:
    """The samples in the order of their ids, which are hashes and so tell nothing."""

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
        # What a grouped protocol keeps on one side of a split, and what every protocol does.
        self.groups = _join(self.ids, [_bonds(sample) for sample in self.samples])
        tied = any(sample.only or sample.tie for sample in self.samples)
        self.ties = _join(self.ids, [_ties(sample) if tied else {} for sample in self.samples])
        self.synthetic = any(sample.synthetic for sample in self.samples)
        self.fingerprint = digest(
            task.target.classes,
            self.ids,
            self.groups.tolist(),
            [_labels(task, sample) for sample in self.samples],
            *([self.ties.tolist()] if tied else []),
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


def duplicate_key(sample: Sample) -> str:
    """Equal for copies of one recording or, without one, of a text up to case and spacing."""
    inputs = {name: value for name, value in sample.inputs.items() if name not in DIALOGUE_INPUTS}
    contents = {name: inputs[name] for name in ("audio", "eeg") if name in inputs}
    if not contents and "text" in inputs:
        contents = {"text": inputs["text"].casefold().split()}
    return digest({name: digest_input(value) for name, value in (contents or inputs).items()})


def _check(task: TaskSpec, samples: Sequence[Sample]) -> None:
    if not samples:
        raise BenchError(f"{task.name}: there are no samples.")
    problems = Problems(task.name)
    for number, sample in enumerate(samples, start=1):
        where = sample.origin or f"sample {number}"
        for name in task.inputs:
            if sample.inputs.get(name) is None:
                problems.add(f"{where}: it has no {name}")
        if "gender" in task.inputs and sample.inputs.get("gender") not in (*GENDERS, None):
            problems.add(f"{where}: its gender is not female, male or empty")
        if sample.target is None and sample.split != "test":
            problems.add(f"{where}: it has no {task.target.name}")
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
    seen: Counter[str] = Counter()
    by_id = {}
    for content, sample in pairs:
        by_id[digest(content, seen[content])[:ID_LENGTH]] = sample
        seen[content] += 1
    return by_id


def _ties(sample: Sample) -> dict[str, str | None]:
    return {"content": duplicate_key(sample), "tie": sample.tie}


def _bonds(sample: Sample) -> dict[str, str | None]:
    return _ties(sample) | {"group": sample.group} | {n: sample.inputs.get(n) for n in NAMES}


def _join(ids: Sequence[str], bonds: Sequence[Mapping[str, str | None]]) -> np.ndarray:
    """Join samples that share a bond of any kind. Each set is named after its first sample."""
    leader = list(range(len(ids)))

    def find(row: int) -> int:
        while leader[row] != row:
            leader[row] = leader[leader[row]]
            row = leader[row]
        return row

    first_with: dict[tuple[str, str], int] = {}
    for row, own in enumerate(bonds):
        for kind, name in own.items():
            if name is not None:
                earlier, later = sorted([find(first_with.setdefault((kind, name), row)), find(row)])
                leader[later] = earlier
    return np.array([ids[find(row)] for row in range(len(ids))])


def _encode(target: Target, labels: Sequence[Label]) -> np.ndarray:
    if target.classes:
        return np.array([-1 if label is None else target.classes.index(label) for label in labels])
    return np.array([np.nan if label is None else label for label in labels], dtype=float)
