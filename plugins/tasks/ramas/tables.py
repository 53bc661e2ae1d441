"""RAMAS's tables: the raters' marks for each emotion, and the user's own table of actors."""

import re
import unicodedata
from collections import defaultdict

from harness import (
    BenchError,
    CorpusFile,
    Problems,
    decimal_mark,
    parse_number,
    read_table,
)

from ..reading import AUDIO
from .agreement import Mark

# 10dec_D11_2 is the second microphone of the dialogue 10dec_D11.
RECORDING = r"(?P<recording>[^/]+_\d+)"
RATERS = 21


def dialogue_of(recording: str) -> str:
    return recording.rpartition("_")[0]


def read_marks(file: CorpusFile, problems: Problems) -> dict[str, list[Mark]]:
    """By recording."""
    rows = read_table(file.path, header={"id", "file", "start", "end"}.issubset).rows
    decimal = decimal_mark(row.cells[time] for row in rows for time in ("start", "end"))
    emotion = file.match["emotion"].lower()
    marks = defaultdict(list)
    for row in rows:
        with problems.at(f"{file.name}, row {row.number}"):
            cells = row.cells
            start, end = (parse_number(cells[time], decimal) for time in ("start", "end"))
            if end < start:
                raise BenchError(f"a mark cannot run from {start:g} to {end:g} s")
            if cells.get("emotion", emotion).lower() != emotion:
                raise BenchError(f"the emotion is {cells['emotion']!r}, not that of its table")
            rater = _person(cells["id"], "the rater's ID")
            marks[_recording(cells["file"])].append(Mark(rater, max(start, 0), end))
    if not rows:
        raise BenchError("it has no marks")
    # If the IDs were row numbers, one rater's marks would count as agreement.
    if len(ids := {mark.rater for own in marks.values() for mark in own}) > RATERS:
        raise BenchError(f"ID must name the rater, but has {len(ids)} values for {RATERS} raters")
    return marks


def read_actor_groups(file: CorpusFile, problems: Problems) -> dict[str, str]:
    """For each recording, a name shared by its actor and everyone linked to them by dialogues.

    A microphone picks up the partner too, so partners stay on one side of a split.
    """
    actors: dict[str, str] = {}
    for row in read_table(file.path, header={"file", "actor"}.issubset).rows:
        with problems.at(f"{file.name}, row {row.number}"):
            recording, actor = (
                _recording(row.cells["file"]),
                _person(row.cells["actor"], "the actor"),
            )
            if actors.setdefault(recording, actor) != actor:
                raise BenchError(f"another row gives {recording} another actor")

    casts = defaultdict(set)
    for recording, actor in actors.items():
        casts[dialogue_of(recording)].add(actor)
    actor_groups: dict[str, set[str]] = {}
    for cast in casts.values():
        linked = cast.union(*(actor_groups.get(actor, ()) for actor in cast))
        actor_groups |= dict.fromkeys(linked, linked)
    return {recording: min(actor_groups[actor]) for recording, actor in actors.items()}


def _recording(cell: str) -> str:
    if not (name := re.fullmatch(f"{RECORDING}(?:_mic)?(?:{AUDIO})?", cell, re.IGNORECASE)):
        raise BenchError(f"{cell!r} is not a name like 10dec_D11_1")
    return name["recording"].lower()


def _person(cell: str, what: str) -> str:
    """One spelling of a name or a number: 7, 07 and 7.0 must not count as three people."""
    if not cell:
        raise BenchError(f"{what} is empty")
    name = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
    return re.sub(r"^0*(\d+)(?:[.,]0+)?$", r"\1", name)
