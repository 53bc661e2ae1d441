"""What is published of a run: all that is private or bulky is taken out."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ..results.records import RunRecord, Truth, UnitRecord
from ..results.run import Run
from ..results.scores import score
from ..specs.base import Frozen
from ..specs.external import Side
from .board import FORMAT, Summary
from .entry import Entry, from_manifest
from .summary import board_metrics

OWN_TASK = "own"  # what every manifest is published as; its fingerprint tells it from others
CURVE_POINTS = 50
DIGITS = (5, 7, 10)  # tried in turn for the predictions; if none will do, nothing is rounded
TOLERANCE = 1e-6  # how far that may move any score

# From where a path starts to the end of the text, since a path may hold spaces.
LOCAL_PATH = re.compile(
    r"(?:^|(?<=[\s=:,(]))(?:file://|(?:~|\.\.?)?/(?![/\s])|[A-Za-z]:[\\/](?!/)|\.\.?\\|\\\\\w).+",
    re.S,
)


class RowFile(Frozen):
    """The JSON schema of a published entry. Its id is the file's name."""

    format: int = FORMAT
    key: str
    record: RunRecord
    units: list[UnitRecord]
    summary: Summary | None  # if the corpus is not open; then no unit has its output


def publishable(entry: Entry) -> Entry:
    """Without paths or sample ids. If the corpus is not open, a summary replaces predictions."""
    run, is_open = entry.run, entry.record.access == "open"
    withheld = [Truth(ids=[], groups=[], targets=[]) for _ in run.folds]
    truth = _anonymous(run.record.truth) if is_open else withheld
    public = under_public_names(entry).record
    record = public.model_copy(update={"truth": truth, "seeds": len(run.seeds)})
    units = {
        at: unit.model_copy(
            update={
                "output": unit.output if is_open else [],
                "curve": thinned(unit.curve) if unit.fold == 0 else [],
            }
        )
        for at, unit in sorted((_compact(run) if is_open else run).units.items())
    }
    return Entry(entry.id, entry.key, Run(record, units), None if is_open else entry.summary)


def same_score(a: float, b: float) -> bool:
    """Whether two scores are equal, allowing for rounded predictions and scores."""
    return abs(a - b) < 3 * TOLERANCE


def under_public_names(entry: Entry) -> Entry:
    """Without paths, or the name of a manifest."""
    record = entry.record
    changes: dict[str, Any] = {}
    if from_manifest(record):
        changes["identity"] = record.identity.model_copy(update={"task": OWN_TASK})
    if pairing := record.pairing:
        sides = {"source": _unnamed(pairing.source), "test": _unnamed(pairing.test)}
        changes["pairing"] = pairing.model_copy(update=sides)
    return without_paths(_with_fields(entry, changes))


def without_paths(entry: Entry) -> Entry:
    """Without any path that is not already replaced by a digest."""
    free_text = {"name", "overrides", "backbones", "extra_training_data", "identity", "tuning"}
    return _with_fields(entry, scrubbed(entry.record.model_dump(include=free_text)))


def _with_fields(entry: Entry, changes: dict[str, Any]) -> Entry:
    return replace(entry, run=replace(entry.run, record=RunRecord(**dict(entry.record) | changes)))


def _unnamed(side: Side) -> Side:
    private = {"task": OWN_TASK, "asked_classes": (), "left_out": ()}
    return side.model_copy(update=private) if side.is_manifest else side


def scrubbed(value: Any) -> Any:
    match value:
        case str():
            return LOCAL_PATH.sub("local", value)
        case dict():
            return {scrubbed(key): scrubbed(item) for key, item in value.items()}
        case list() | tuple():
            return [scrubbed(item) for item in value]
    return value


def _anonymous(truth: list[Truth]) -> list[Truth]:
    """Without ids, and with groups and people numbered so that they sort as their names did."""
    groups = _numbers(group for fold in truth for group in fold.groups)
    people = _numbers(person for fold in truth for person in fold.people)
    return [
        Truth(
            ids=[],
            groups=[groups[group] for group in fold.groups],
            targets=fold.targets,
            people=[people[person] for person in fold.people],
        )
        for fold in truth
    ]


def _numbers(names: Iterable[str]) -> dict[str, str]:
    in_order = sorted(set(names))
    return {name: f"{number:0{len(str(len(in_order)))}}" for number, name in enumerate(in_order)}


def with_precision_of(published: Run, run: Run) -> Run:
    """`run` with as few digits as the published run has, since ties can move a rank metric."""
    fitting = (digits for digits in DIGITS if _with_digits(published, digits) == published)
    return _with_digits(run, digits) if (digits := next(fitting, None)) else run


def _compact(run: Run) -> Run:
    """With the fewest digits that leave every decision and every score as it was."""
    shorter = (_with_digits(run, digits) for digits in DIGITS)
    return next((s for s in shorter if all(_agree(run, s, seed) for seed in run.seeds)), run)


def _with_digits(run: Run, digits: int) -> Run:
    units = {
        at: unit.model_copy(update={"output": _significant(unit.output, digits)})
        for at, unit in run.units.items()
    }
    return Run(run.record, units)


def _agree(run: Run, other: Run, seed: int) -> bool:
    a, b = run.predictions(seed), other.predictions(seed)
    if a.target.classes and not np.array_equal(a.predicted, b.predicted):
        return False
    metrics = board_metrics(run.record.main_metric).values()
    before, after = score(a, metrics), score(b, metrics)
    return all(abs(value - after.get(name, math.nan)) < TOLERANCE for name, value in before.items())


def thinned(curve: list[dict[str, float]]) -> list[dict[str, float]]:
    """Evenly spaced entries, the last among them. Each says which epoch it is."""
    step = math.ceil(len(curve) / CURVE_POINTS) or 1
    return [
        {"epoch": float(index + 1)}
        | {name: _significant(v, 4) for name, v in curve[index].items() if math.isfinite(v)}
        for index in range((len(curve) - 1) % step, len(curve), step)
    ]


def _significant(value: Any, digits: int) -> Any:
    if isinstance(value, list):
        return [_significant(item, digits) for item in value]
    return float(f"{value:.{digits}g}")
