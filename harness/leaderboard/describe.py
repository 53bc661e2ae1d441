"""The fields of a board that describe its task, protocol and corpora."""

from typing import Any

from ..registry import installed
from ..results.records import RunRecord
from ..specs.protocol_name import parse_protocol
from ..specs.task import TaskSpec, declared_tests
from .board import CorpusFacts, ProtocolFacts
from .entry import BoardKey
from .external import describe_pair


def describe(key: BoardKey, record: RunRecord | None) -> dict[str, Any]:
    """`record` is that of one of the board's rows. Without one, its task must be installed."""
    tasks = tasks_read(key, record)
    return (describe_pair(key, record) or _describe_task(key, record)) | {
        "inputs": tasks[0].inputs if tasks else (),
        "corpora": tuple(map(_corpus_facts, tasks)),
    }


def tasks_read(key: BoardKey, record: RunRecord | None) -> list[TaskSpec]:
    """The board's task, or the two of an external test. None unless all are installed."""
    tasks, names = installed().tasks, [key.task]
    if record and record.pairing:
        names = [record.pairing.source.task, record.pairing.test.task]
    elif pair := declared_tests(tasks).get(key.task):
        names = [pair.train_on, pair.test_on]
    return [tasks[name] for name in names] if all(name in tasks for name in names) else []


def _describe_task(key: BoardKey, record: RunRecord | None) -> dict[str, Any]:
    task = installed().tasks.specs.get(key.task)
    protocols = task.protocols if task else ()
    plain_name, _ = parse_protocol(key.protocol)
    protocol = next((each for each in protocols if each.name == plain_name), None)
    outdated = protocol and protocol.version > key.protocol_version
    if record:
        target, access = record.target, record.access
    else:
        known = installed().tasks[key.task]
        target, access = known.target, known.corpus.access
    return {
        "summary": task.summary if task else "",
        "protocol_summary": protocol.summary if protocol and not outdated else "",
        "newer_version": protocol.version if protocol and outdated else None,
        "protocols": tuple(
            ProtocolFacts(name=each.name, summary=each.summary, grouped=each.grouped)
            for each in protocols
        ),
        "target": target,
        "access": access,
    }


def _corpus_facts(task: TaskSpec) -> CorpusFacts:
    shown = task.corpus.model_dump(include=set(CorpusFacts.model_fields))
    return CorpusFacts(**shown, task=task.name, downloadable=bool(task.corpus.downloads))
