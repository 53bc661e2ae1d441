"""Placeholder transcripts for the smoke profile, which transcribes nothing."""

from collections.abc import Sequence

from ..io.audio import Audio
from .transcripts import ReadyTranscripts

SOURCE = "placeholder words, not transcribed"
# One for each hex digit.
WORDS = "the a and we it was is very good bad day time go see happy sad"


def placeholder_transcripts(recordings: Sequence[Audio]) -> ReadyTranscripts:
    """Each text spells out its recording's hash, so it says nothing about the target."""
    words = WORDS.split()
    texts = [" ".join(words[int(digit, 16)] for digit in audio.digest) for audio in recordings]
    return ReadyTranscripts(SOURCE, texts)
