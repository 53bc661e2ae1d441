"""Text, and the two other inputs that a CHAT transcript gives."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ...errors import BenchError
from ...io.chat import read_chat
from ...io.text import read_text
from ...io.turns import Turn
from ...io.words import split_words
from .modality import Length, Modality, ReadOptions
from .text_copies import near_copies, stock_phrases, wording

_WORDS_BY_CLASS = (
    "happy friend laugh hope garden sunny trust holiday",
    "depressed lonely cry afraid tired pain hopeless night",
    "angry fight shout hate storm broken enemy money",
)
_FILLER = "the a and then i we was it very today"


def _read_file(path: Path, options: ReadOptions) -> str:
    if path.suffix.lower() not in TEXT.suffixes:
        raise BenchError(f"is not a {' or '.join(TEXT.suffixes)} file")
    if path.suffix.lower() == ".cha":
        return read_chat(path, options.chat_speaker, options.encoding).text
    if not (text := read_text(path, options.encoding).strip()):
        raise BenchError("is empty")
    return text


def _synthesise_text(random: np.random.Generator, level: int) -> str:
    own = _WORDS_BY_CLASS[level].split()
    words = random.choice([*own, *_FILLER.split()], 4 + 5 * level + random.integers(5))
    return " ".join([*words, own[0], "."])


def _synthesise_spoken(random: np.random.Generator, level: int) -> str:
    return f"{'uh (..) um (...) ' * level}{_synthesise_text(random, level)}"


def _synthesise_turns(random: np.random.Generator, level: int) -> tuple[Turn, ...]:
    edges = np.linspace(0, random.uniform(0.4, 0.6), 3 + 2 * level).tolist()
    return tuple(Turn(edges[i], edges[i + 1], i % 2 == 1) for i in range(len(edges) - 1))


TEXT = Modality(
    name="text",
    value_type=str,
    synthesise=_synthesise_text,
    read_file=_read_file,
    suffixes=(".txt", ".cha"),
    read_cell=lambda cell: cell.replace("\N{NO-BREAK SPACE}", " "),
    copy_key=wording,
    may_recur=stock_phrases,
    near_copies=near_copies,
    length=Length("words", lambda text: len(split_words(text))),
)
SPOKEN = Modality(name="spoken", value_type=str, synthesise=_synthesise_spoken)
TURNS = Modality(name="turns", value_type=Iterable, synthesise=_synthesise_turns)
