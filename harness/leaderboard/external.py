"""The boards of external tests, and their rows' scores at home, on the corpus of training."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..data.external.labels import declared_target, main_metric
from ..errors import listed
from ..registry import Catalogue, installed
from ..results.records import RunRecord
from ..specs.external import PROTOCOL, PROTOCOL_SUMMARY, PROTOCOL_VERSION
from ..specs.task import TaskSpec, declared_tests, least_open
from .board import Home
from .entry import BoardKey, Entry


def declared_boards(tasks: Catalogue[TaskSpec]) -> Iterator[BoardKey]:
    """Those of these tasks' pairs, as they are before they have data."""
    for name, pair in declared_tests(tasks).items():
        source = tasks[pair.train_on]
        positive = declared_target(source, tasks[pair.test_on], pair).positive
        yield BoardKey(name, PROTOCOL, PROTOCOL_VERSION, "", main_metric(source), positive, False)


def describe_pair(key: BoardKey, record: RunRecord | None) -> dict[str, Any] | None:
    """The fields that describe a pair's board, given one of its rows. None for another board."""
    tasks = installed().tasks
    pair = declared_tests(tasks).get(key.task)
    if record and record.pairing:
        source, test = record.pairing.source, record.pairing.test
        is_as_declared = pair and not (source.asked_classes or test.asked_classes)
        lines = [pair.summary] if pair and pair.summary and is_as_declared else []
        lines.append(f"Fitted on {source.task}, and tested on {test.task}")
        lines += [f"Classes: {listed(record.target.classes)}"] * bool(record.target.classes)
        lines += [
            f"Left out of {s.task}: {listed(s.left_out)}" for s in (source, test) if s.left_out
        ]
        summary, target, access = ". ".join(lines), record.target, record.access
    elif pair and not record:
        both = tasks[pair.train_on], tasks[pair.test_on]
        summary, target, access = pair.summary, declared_target(*both, pair), least_open(*both)
    else:
        return None
    is_outdated = key.protocol_version < PROTOCOL_VERSION
    return {
        "summary": summary,
        "protocol_summary": "" if is_outdated else PROTOCOL_SUMMARY,
        "newer_version": PROTOCOL_VERSION if is_outdated else None,
        "target": target,
        "access": access,
    }


def at_home(record: RunRecord, entries: Sequence[Entry]) -> Home | None:
    """From the first of `entries` that is the same model, with the same settings, at home."""
    if not record.pairing or record.external:
        return None
    if record.identity.facts and record.pairing.source.is_manifest:
        return None  # its ages or dates may have been edited since, which no fingerprint shows
    source, settings = record.pairing.source, _settings(record)
    data = source.fingerprint, source.protocol, source.protocol_version
    for entry in entries:
        identity, classes = entry.record.identity, entry.record.target.classes
        if (
            (identity.data_fingerprint, identity.protocol, identity.protocol_version) == data
            and _settings(entry.record) == settings
            and (score := entry.summary.scores.get(record.main_metric))
        ):
            return Home(
                row=entry.id,
                task=identity.task,
                protocol=identity.protocol,
                score=score,
                # The pair's classes come from these, so only a rename leaves as many.
                other_classes=classes if len(classes) != len(record.target.classes) else (),
            )
    return None


def source_tasks(records: Iterable[RunRecord]) -> list[str]:
    """The tasks on whose boards those scores are."""
    return sorted({record.pairing.source.task for record in records if record.pairing})


def _settings(record: RunRecord) -> tuple[object, ...]:
    """Without what follows from the data: a search's choices, and the transcripts' texts."""
    identity, tuning = record.identity, record.tuning
    parameters = (record.overrides, tuning.search) if tuning else identity.parameters
    transcripts = (identity.transcripts or "").partition(" (texts ")[0]
    return identity.model, identity.version, identity.profile, parameters, transcripts
