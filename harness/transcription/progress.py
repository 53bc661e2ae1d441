"""The progress of transcribing, on standard error: a bar on a terminal, plain lines elsewhere."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from tqdm import tqdm

from ..errors import plural
from ..io.audio import Audio

BAR = {"bar_format": "{percentage:3.0f}% {bar} {elapsed} so far, {remaining} left", "leave": False}
LINES = {"bar_format": "{percentage:.0f}% transcribed, {remaining} left\n", "mininterval": 60}


@dataclass
class TranscriptionProgress:
    """Counts seconds of audio, so that it also moves within one long recording."""

    bar: Any
    finished: int = 0

    def advance(self, seconds: float) -> None:
        self.bar.update(self.finished + _milliseconds(seconds) - self.bar.n)

    def finish(self, audio: Audio) -> None:
        self.advance(audio.duration)
        self.finished += _milliseconds(audio.duration)


@contextmanager
def progress_bar(recordings: Sequence[Audio], transcriber: str) -> Iterator[TranscriptionProgress]:
    print(f"transcribing {amount(recordings)} with {transcriber}", file=sys.stderr)
    total = sum(_milliseconds(audio.duration) for audio in recordings)
    with tqdm(total=total, miniters=1, **(BAR if sys.stderr.isatty() else LINES)) as bar:
        yield TranscriptionProgress(bar)


def amount(recordings: Sequence[Audio]) -> str:
    seconds = round(sum(audio.duration for audio in recordings))
    return f"{plural(len(recordings), 'recording')} ({timedelta(seconds=seconds)})"


def _milliseconds(seconds: float) -> int:
    """Integers, so that the bar's steps add up to its total exactly."""
    return round(1000 * seconds)
