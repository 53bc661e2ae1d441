"""A text in pieces that a model of single sentences can read."""

import re
from textwrap import wrap

BREAK = re.compile(r"(?<=[.!?])\s+|\n\s*\n")
LONGEST = 400  # characters, so that a piece has fewer than the usual limit of 512 tokens


def sentences_of(text: str) -> list[str]:
    """Nothing is left out: an endless sentence, as in a bare transcript, is cut between words."""
    return [piece for part in BREAK.split(text) for piece in wrap(" ".join(part.split()), LONGEST)]
