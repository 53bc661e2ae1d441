"""Whisper's transcripts, each cached under its recording's digest."""

import json
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from ..atomic import write_atomically
from ..cache.batches import make_batches_once
from ..digests import digest
from ..errors import BenchError
from ..io.audio import Audio
from ..models.devices import choose_device
from ..settings import cache_dir
from ..specs.checkpoint import Checkpoint
from .progress import progress_bar

# Raised by hand, so that upgrading a library does not discard hours of transcribing.
# Results cannot go stale, because they are keyed by the texts themselves.
DECODING_VERSION = 1


@dataclass(frozen=True)
class WhisperTranscripts:
    recordings: Sequence[Audio]
    checkpoint: Checkpoint  # pinned
    language: str | None  # None has Whisper guess it for each recording

    def __post_init__(self) -> None:
        known = _languages(self.checkpoint)
        if self.language and self.language not in known:
            raise BenchError(
                f"The transcriber {self.checkpoint} does not know the language {self.language!r}, "
                f"only {', '.join(known)}.\nChoose another --transcriber, or give --transcripts."
            )

    @property
    def source(self) -> str:
        return str(self.checkpoint)

    @property
    def missing(self) -> list[Audio]:
        return [
            audio for audio in dict.fromkeys(self.recordings) if not _is_complete(self._path(audio))
        ]

    def texts(self, device: str) -> list[str]:
        if missing := self.missing:
            self._transcribe(missing, choose_device(device))
        return [self._path(audio).read_text(encoding="utf-8")[:-1] for audio in self.recordings]

    def _transcribe(self, recordings: Sequence[Audio], device: str) -> None:
        from .transcriber import Transcriber

        with (
            progress_bar(recordings, f"{self.source} on {device}") as progress,
            closing(Transcriber(self.checkpoint, self.language, device)) as transcriber,
        ):
            wanted = {self._path(audio): audio for audio in recordings}

            def write(paths: list[Path]) -> None:
                texts = transcriber.transcribe([wanted[path] for path in paths], progress.advance)
                for path, text in zip(paths, texts, strict=True):
                    write_atomically(path, text + "\n")

            batches = [list(map(self._path, batch)) for batch in transcriber.batches(recordings)]
            for path in make_batches_once(batches, write, _is_complete):
                progress.finish(wanted[path])

    def _path(self, audio: Audio) -> Path:
        key = digest(self.source, self.language, DECODING_VERSION)
        return cache_dir() / "transcripts" / key / f"{audio.digest}.txt"


def _is_complete(path: Path) -> bool:
    """A transcript is one line, so a truncated file lacks its line end."""
    return path.exists() and path.read_bytes().endswith(b"\n")


def _languages(checkpoint: Checkpoint) -> list[str]:
    """Those that the checkpoint can transcribe, found without loading it."""
    from huggingface_hub import hf_hub_download

    location, name = checkpoint.location, "generation_config.json"
    try:
        path = (
            Path(location, name)
            if checkpoint.is_local
            else Path(hf_hub_download(location, name, revision=checkpoint.revision))
        )
        config = json.loads(path.read_bytes())
        tokens = config["lang_to_id"] if config["is_multilingual"] else ["<|en|>"]
    except (OSError, ValueError, KeyError) as error:
        raise BenchError(
            f"The transcriber {location} has no {name} that names its languages. "
            "It must be a Whisper checkpoint in the format of transformers."
        ) from error
    return sorted(token.strip("<|>") for token in tokens)
