"""Which transcripts a dataset gets. Choosing them checks them, and transcribes nothing."""

from collections.abc import Callable
from pathlib import Path

from ..data.dataset import Dataset
from ..errors import UnavailableError
from ..specs.checkpoint import Checkpoint
from ..specs.model import Profile
from .placeholder import placeholder_transcripts
from .supplied import TranscriptOptions, supplied_transcripts
from .transcripts import Transcripts
from .whisper import WhisperTranscripts

TRANSCRIBERS = {"paper": "openai/whisper-large-v3", "cpu": "openai/whisper-tiny"}


def choose_transcripts(
    dataset: Dataset,
    profile: Profile,
    supplied: Path | None = None,
    transcriber: str | None = None,
    pinned: Callable[[Checkpoint], Checkpoint] = Checkpoint.pinned,
    reading: TranscriptOptions | None = None,
) -> Transcripts:
    if supplied:
        return supplied_transcripts(supplied, dataset.samples, reading)
    recordings = [sample.inputs["audio"] for sample in dataset.samples]
    if not (transcriber := transcriber or TRANSCRIBERS.get(profile)):
        return placeholder_transcripts(recordings)
    try:
        checkpoint = pinned(Checkpoint(transcriber))
    except UnavailableError as error:
        raise UnavailableError(
            f"{dataset.task.name} has to be transcribed. {error}\n"
            "Or choose another Whisper with --transcriber, or give your own --transcripts."
        ) from error
    return WhisperTranscripts(recordings, checkpoint, dataset.task.corpus.language)
