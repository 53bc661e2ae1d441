"""USoMS-e's table of labels: a row for each chunk of five seconds, repeating its story's labels."""

import re
from dataclasses import dataclass, field

from harness import BenchError, CorpusFiles, NoHeaderError, Problems, read_table

from ..reading import AUDIO, TABLE
from . import LEVELS

CHUNK = r"(?P<partition>train|devel|test)_(?P<number>\d+)"
STORY = r"(?P<story>(?P<speaker>[^/]+)_st\d+)"

CODES = dict(zip("LMH", LEVELS, strict=True))
WITHHELD = "?"


@dataclass
class Story:
    speaker: str
    partition: str
    level: str | None = None
    chunks: set[int] = field(default_factory=set)  # their numbers within the partition


def read_stories(files: CorpusFiles, column: str, problems: Problems) -> dict[str, Story]:
    """By name. The test labels come later, in a second table, and fill in the first one's."""
    columns = {"filename_audio", "filename_text", "partition", column}
    stories: dict[str, Story] = {}
    others = []  # the challenge's other corpora have a lab/labels.csv too
    for file in files.find(f"(?:lab/[^/]*|[^/]*label[^/]*){TABLE}"):
        with problems.at(file.name):
            try:
                rows = read_table(file.path, header=columns.issubset).rows
            except NoHeaderError as error:
                others.append(str(error))
                continue
            for row in rows:
                with problems.at(f"{file.name}, row {row.number}"):
                    _add_chunk(stories, row.cells, column)
    if not stories:
        wanted = f"there is no lab/labels.csv with the columns {', '.join(sorted(columns))}"
        for problem in [wanted, *others]:
            problems.add(problem)
        problems.raise_if_any()
    return stories


def _add_chunk(stories: dict[str, Story], cells: dict[str, str], column: str) -> None:
    audio, text, code = cells["filename_audio"], cells["filename_text"], cells[column].upper()
    partition = cells["partition"].lower()
    if not (chunk := re.fullmatch(f"{CHUNK}(?:{AUDIO})?", audio, re.IGNORECASE)):
        raise BenchError(f"{audio!r} is not a name like train_0001.wav")
    if not (name := re.fullmatch(rf"{STORY}(?:\.txt)?", text, re.IGNORECASE)):
        raise BenchError(f"{text!r} is not a speaker and a story, like ABCD0101_st1.txt")
    if partition != chunk["partition"].lower():
        raise BenchError(f"the partition of {audio} is given as {partition!r}")
    story = stories.setdefault(name["story"].upper(), Story(name["speaker"].upper(), partition))
    if story.partition != partition:
        raise BenchError(f"another row puts {text} in {story.partition}")
    story.chunks.add(int(chunk["number"]))

    if code == WITHHELD and partition == "test":
        return
    if code not in CODES:
        raise BenchError(f"{column} is {cells[column]!r}, not {', '.join(CODES)}")
    if story.level not in (None, CODES[code]):
        raise BenchError(f"another row gives {text} another {column}")
    story.level = CODES[code]
