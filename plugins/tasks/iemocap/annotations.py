"""A dialogue's two text files: the evaluators' labels for each turn, and its words."""

import re
from dataclasses import dataclass, field

from harness import BenchError, CorpusFile, Problems, read_text

from . import AROUSAL, VALENCE

# Ses01F_impro01_M000 is the man's turn: the F only says who wore the markers.
TURN = r"(?P<turn>(?P<dialogue>(?P<session>Ses\d\d)[FM]_\w+)_(?P<sex>[FM])\d+)"

CODES = ("neu", "hap", "exc", "sad", "ang", "fru", "fea", "sur", "dis", "oth", "xxx")
SCALE = ("1", "2", "3", "4", "5")

SUMMARY = re.compile(rf"\[(?P<start>\d+\.\d+) *- *[\d.]+\]\s+{TURN}\s+(?P<code>\w+)", re.IGNORECASE)
RATINGS = re.compile(
    rf"A-\w+:\s+val\s*(?P<{VALENCE.name}>\d?)\s*;\s*act\s*(?P<{AROUSAL.name}>\d?)\s*;",
    re.IGNORECASE,
)
# Marks of a summary or a ratings line. A "C-" line gives categories, and any comment.
DAMAGED = re.compile(r"\[|A-|(?!C-).*\b(?:val|act)\s*\d", re.IGNORECASE)
WORDS = re.compile(rf"{TURN}\s*\[[^\]]*\]:?(?P<words>.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Evaluation:
    """`code` is the emotion that most evaluators chose, or xxx."""

    start: float
    code: str
    ratings: dict[str, list[int]] = field(
        default_factory=lambda: {AROUSAL.name: [], VALENCE.name: []}
    )


def read_evaluations(file: CorpusFile, problems: Problems) -> dict[str, Evaluation]:
    """By turn, in the order spoken. The file lists one actor's turns, then the other's.

    The means in a turn's first line leave out the actor's own ratings, so they are not used.
    """
    turns: dict[str, Evaluation] = {}
    for number, line in enumerate(map(str.strip, read_text(file.path).split("\n")), start=1):
        with problems.at(f"{file.name}, line {number}"):
            if summary := SUMMARY.match(line):
                turn, code = summary["turn"].upper(), summary["code"].lower()
                if turn in turns:
                    raise BenchError(f"{summary['turn']} is evaluated twice")
                turns[turn] = Evaluation(float(summary["start"]), code)
                if code not in CODES:
                    raise BenchError(f"the emotion is {code!r}, not one of {' '.join(CODES)}")
            elif turns and (given := RATINGS.match(line)):
                for dimension, ratings in next(reversed(turns.values())).ratings.items():
                    if given[dimension] in SCALE:  # anything else is a rating that was left out
                        ratings.append(int(given[dimension]))
            elif DAMAGED.match(line):
                raise BenchError(f"{line[:40]!r} is neither a turn's summary nor its ratings")
    return dict(sorted(turns.items(), key=lambda item: (item[1].start, item[0])))


def read_words(file: CorpusFile) -> dict[str, str]:
    """By turn. Lines without a turn's name are remarks that overlap one, and have no label."""
    words: dict[str, str] = {}
    for line in read_text(file.path).split("\n"):
        if found := WORDS.match(line.strip()):
            said = found["words"].strip()
            if words.setdefault(found["turn"].upper(), said) != said:
                raise BenchError(f"two lines give {found['turn']} different words")
    return words
