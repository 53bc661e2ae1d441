"""The commands that a board offers, quoted for a POSIX shell."""

import re
import shlex
from collections.abc import Sequence

from ..model_file import PREFIX
from ..registry import built_in
from ..results.records import RunRecord
from ..results.run import Run
from ..runner.parameters import checkpoints
from ..specs.model import ModelSpec
from ..specs.range import Range
from ..specs.task import TaskSpec
from .describe import tasks_read
from .entry import BoardKey, from_manifest, setting

MANIFEST = "--manifest", "FILE"
TRANSCRIBER = re.compile(r"[\w./-]+@\w+")


def filling_command(board: BoardKey, record: RunRecord | None) -> str:
    """`record` is that of one of the board's rows. A board without any suggests a first model."""
    words = _corpus_flags(record) if record else ["--task", board.task]
    model = "MODEL" if record else _first_model(tasks_read(board, record))
    return shlex.join(["bench", "run", *words, "--protocol", board.protocol, "--model", model])


def _first_model(tasks: Sequence[TaskSpec]) -> str:
    """One that is suggested to newcomers, and needs no transcripts and no checkpoint."""
    for model in built_in().models:
        if model.try_first and model.inputs and all(_is_quick(model, task) for task in tasks):
            return model.name
    return "majority"


def _is_quick(model: ModelSpec, task: TaskSpec) -> bool:
    fits = set(model.inputs) <= set(task.inputs) and not model.incompatibility(task)
    return fits and not any(checkpoints(model.resolve(task)))


def reproducing_command(run: Run) -> str:
    """The publisher's local files appear as `FILE`, `STAND_IN` or `local@DIGEST`."""
    record, identity = run.record, run.record.identity
    words = [*_corpus_flags(record), "--protocol", identity.protocol]
    if record.external:
        words += ["--deterministic"] * record.deterministic
        if record.extra_training_data:
            words.append(f"--extra-training-data={record.extra_training_data}")
        return shlex.join(["bench", "import", "FILE", *words, f"--name={record.name}"])
    in_a_file = identity.model.startswith(PREFIX)
    words += [
        "--model",
        identity.implementation.replace(":", ".py:") if in_a_file else identity.model,
    ]
    words += ["--profile", identity.profile, "--seeds", str(len(run.seeds))]
    if record.synthetic and not from_manifest(record):
        words += ["--data", "STAND_IN"]
    for key, value in record.overrides.items():
        words += ["--set", f"{key}={setting(value)}"]
    if identity.transcripts:
        checkpoint = transcriber(identity.transcripts)
        words += ["--transcriber", checkpoint] if checkpoint else ["--transcripts", "FILE"]
    if record.tuning:
        words += ["--trials", str(record.tuning.trials)]
        for key, span in record.tuning.ranges.items():
            words += ["--range", f"{key}={span if isinstance(span, Range) else setting(span)}"]
    if record.name != identity.model or record.tuning:
        words.append(f"--name={record.name}")  # one word, as a name may begin with a dash
    return shlex.join(["bench", "tune" if record.tuning else "run", *words])


def _corpus_flags(record: RunRecord) -> list[str]:
    if not (pairing := record.pairing) or record.external:  # `bench import` takes a pair's name
        return [*MANIFEST] if from_manifest(record) else ["--task", record.identity.task]
    source, test = pairing.source, pairing.test
    words = [*MANIFEST] if source.is_manifest else ["--task", source.task]
    words += ["--test-on", "TEST_FILE" if test.is_manifest else test.task]
    asked = {
        "--classes": ",".join(source.asked_classes),
        "--test-classes": ",".join(test.asked_classes),
        "--positive": pairing.asked_positive,
    }
    return words + [f"{flag}={value}" for flag, value in asked.items() if value]


def transcriber(transcripts: str) -> str | None:
    """The pinned checkpoint that made a run's transcripts; None if the user supplied them."""
    match = TRANSCRIBER.search(transcripts)
    return match[0] if match else None
