"""Why a run is computed again, though an earlier run of its row is stored."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from ..errors import listed, plural
from ..moves import current_name
from ..results.records import RunRecord
from ..results.run import Unit
from ..results.store import Store

# What a difference in each of an identity's fields is called. The rest are compared one by one.
FIELDS = {
    "data_fingerprint": "the data",
    "protocol_version": "the protocol's version",
    "folds": "the folds",
    "positive": "the positive class",
    "language": "the language",
    "transcripts": "the transcripts",
    "inputs": "the model's inputs",
    "version": "the model's version",
}


def why_again(runs: Sequence[tuple[RunRecord, Sequence[Unit]]], store: Store) -> list[str]:
    """Given each run's missing units, a line for each run that repeats stored work."""
    history, lines = cache(store.history), []
    for record, missing in runs:
        if not missing:
            continue
        identity = record.identity
        stored = history(identity.task, identity.protocol, identity.model)
        earlier = [other for other in stored if _choices(other) == _choices(record)]
        if damaged := sum(store.is_damaged(identity, unit) for unit in missing):
            reason = f"of damage to {plural(damaged, 'stored unit')}"
        elif earlier and identity.key not in {other.identity.key for other in earlier}:
            reason = f"of a change in {'; '.join(_changes(earlier[-1], record))}"
        else:
            continue
        lines.append(f"{identity.task} {record.name}: computing again because {reason}")
    return lines


def code_changes(before: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    """Names the modules that were edited or, if none was, those that came or went."""
    before = {current_name(module): tree for module, tree in before.items()}
    changed = _differing(before, now)
    edited = [module for module in changed if module in before and module in now]
    return [f"the code of {listed(edited or changed)}"] if changed else []


def library_changes(before: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    """Names the libraries that both have in different versions."""
    shared = (name for name in _differing(before, now) if name in before and name in now)
    return [f"{name} ({before[name]} to {now[name]})" for name in shared]


def _choices(record: RunRecord) -> tuple[Any, ...]:
    """What the user chose. A file among the overrides may have other contents by now."""
    identity = record.identity
    chosen = {k: v for k, v in record.overrides.items() if not str(v).startswith("local@")}
    return record.name, identity.profile, identity.split, record.overrides.keys(), chosen


def _changes(earlier: RunRecord, record: RunRecord) -> Iterator[str]:
    old, new = earlier.identity, record.identity
    fields = [field for field in FIELDS if getattr(old, field) != getattr(new, field)]
    if "data_fingerprint" in fields and "folds" in fields:
        fields.remove("folds")  # they follow from the data
    yield from (FIELDS[field] for field in fields)
    if parameters := _differing(old.parameters, new.parameters):
        yield f"the parameter{'s' * (len(parameters) > 1)} {listed(parameters)}"
    if not old.code:
        yield "how bench identifies code (this happens once, after the upgrade)"
        return
    if current_name(old.implementation) != new.implementation:
        yield "the model's class"
    yield from code_changes(earlier.modules, record.modules) or (
        ["where its modules lie"] if old.code != new.code else []
    )
    yield from library_changes(old.libraries, new.libraries)
    if old.code == new.code and (names := old.libraries.keys() ^ new.libraries.keys()):
        yield f"whether {listed(sorted(names))} is installed"


def _differing(before: Mapping[str, Any], now: Mapping[str, Any]) -> list[str]:
    absent = object()
    return sorted(k for k in {*before, *now} if before.get(k, absent) != now.get(k, absent))
