"""Splitting a text into sentences."""

import re
from textwrap import wrap

BREAK = re.compile(r"(?<=[.!?])\s+|\n\s*\n")
LONGEST = 400  # characters, so that a piece has fewer than the usual limit of 512 tokens


def sentences_of(text: str) -> list[str]:
    """A very long sentence, as in a transcript without punctuation, is split between words."""
    return [piece for part in BREAK.split(text) for piece in wrap(" ".join(part.split()), LONGEST)]
