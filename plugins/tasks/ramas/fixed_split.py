"""One split of the dialogues for every level of agreement (Verkholyak 2021, table 7.3)."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from hashlib import sha256

from .agreement import Marks
from .tables import dialogue_of

ONE_IN = 7  # dialogues is tested. The thesis tests 10 to 18% of the intervals (table 7.1).


def tested_dialogues(marks: Mapping[str, Marks]) -> set[str]:
    """From each recording's marks. It is stratified by the emotion that a dialogue shows most."""
    milliseconds: dict[str, Counter[str]] = defaultdict(Counter)
    for recording, own in marks.items():
        for emotion, spans in own.items():
            # In whole milliseconds, so that the order of the rows cannot settle a tie.
            marked = sum(round(1000 * (mark.end - mark.start)) for mark in spans)
            milliseconds[dialogue_of(recording)][emotion] += marked

    def place(dialogue: str) -> tuple[str, bytes]:
        own = milliseconds[dialogue]
        return max(sorted(own), key=own.__getitem__), sha256(dialogue.encode()).digest()

    return set(sorted(milliseconds, key=place)[ONE_IN // 2 :: ONE_IN])
