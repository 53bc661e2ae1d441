"""What the installed plugins say of a stored run, where they still describe it."""

from ..data.manifest.split import GIVEN, K_FOLD, STRICT
from ..leaderboard.entry import Entry, from_manifest
from ..leaderboard.verify import changes
from ..registry import installed
from ..results.records import RunRecord
from ..specs.external import PROTOCOL_SUMMARY, PROTOCOL_VERSION
from ..specs.model import ModelSpec
from ..specs.protocol_name import parse_protocol
from ..specs.task import Corpus, Protocol

MAY_LEAK = (
    "This protocol does not keep dependent samples, such as one person's, on one side of its "
    "split, so the scores may be too high."
)


def corpus_of(task: str) -> Corpus | None:
    """None for a manifest, and for a task that is not installed."""
    spec = installed().tasks.specs.get(task)
    return spec.corpus if spec else None


def data_title(record: RunRecord) -> str:
    """Such as "the Bonn EEG corpus (task bonn)"."""
    if pairing := record.pairing:
        return (
            f"{task_title(pairing.test.task)}, after fitting on {task_title(pairing.source.task)}"
        )
    return task_title(record.identity.task)


def task_title(task: str) -> str:
    return f"{corpus.title} (task {task})" if (corpus := corpus_of(task)) else f"the corpus {task}"


def protocol_summary(record: RunRecord) -> str:
    if record.pairing:
        return PROTOCOL_SUMMARY if record.identity.protocol_version == PROTOCOL_VERSION else ""
    return protocol.summary if (protocol := _protocol_of(record)) else ""


def leak_warnings(record: RunRecord) -> list[str]:
    protocol = _protocol_of(record)
    return [MAY_LEAK] if protocol and not protocol.grouped else []


def _protocol_of(record: RunRecord) -> Protocol | None:
    """None unless the protocol is installed in the version that was run."""
    identity = record.identity
    task = installed().tasks.specs.get(identity.task)
    protocols = task.protocols if task else (STRICT, K_FOLD, GIVEN) if from_manifest(record) else ()
    used = parse_protocol(identity.protocol)[0], identity.protocol_version
    return next((each for each in protocols if (each.name, each.version) == used), None)


def model_of(entry: Entry) -> ModelSpec | None:
    """None unless the model is installed with the version and the parameters that were run."""
    if {*changes(entry, installed())} - {"protocol"}:
        return None
    return installed().models[entry.record.identity.model]
