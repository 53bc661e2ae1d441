"""The commands that a board offers, quoted for a POSIX shell."""

import re
import shlex

from ..model_file import PREFIX
from ..results.records import RunRecord
from ..results.run import Run
from ..specs.range import Range
from .entry import BoardKey, from_manifest, setting

MANIFEST = "--manifest", "FILE"
TRANSCRIBER = re.compile(r"[\w./-]+@\w+")


def filling_command(board: BoardKey, models: list[str], record: RunRecord | None) -> str:
    """`record` is that of one of the board's rows, if it has any."""
    words = _corpus_flags(record) if record else ["--task", board.task]
    words += ["--protocol", board.protocol, "--model", ",".join(models) or "MODEL"]
    return shlex.join(["bench", "run", *words])


def reproducing_command(run: Run) -> str:
    """The publisher's local files appear as `FILE`, `STAND_IN` or `local@DIGEST`."""
    record, identity = run.record, run.record.identity
    words = [*_corpus_flags(record), "--protocol", identity.protocol]
    if record.external:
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
