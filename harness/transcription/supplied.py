"""The user's own transcripts: a table, or a folder of .txt and .cha files."""

import sys
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..data.samples import Sample
from ..errors import BenchError, Problems, plural
from ..io.archive_formats import is_archive
from ..io.chat import read_chat
from ..io.files import CorpusFiles
from ..io.tables import NoHeaderError, read_table
from ..io.text import read_text
from .names import RecordingIndex
from .transcripts import ReadyTranscripts

SOURCE = "the user's own"
NAME_COLUMNS = ("recording", "audio", "file", "filename", "path", "name", "id")
TEXT_COLUMNS = ("text", "transcript", "transcription")


@dataclass(frozen=True)
class SuppliedTranscript:
    """One transcript. It is read only if it matches a recording."""

    name: str  # of its recording
    where: str
    read: Callable[[], str]


@dataclass(frozen=True)
class TranscriptOptions:
    """How to read the user's transcripts: `--chat-speaker` and `--encoding`."""

    chat_speaker: str | None = None
    encoding: str | None = None

    def read(self, path: Path) -> str:
        if path.suffix.lower() == ".cha":
            return read_chat(path, self.chat_speaker, self.encoding).text
        return read_text(path, self.encoding)


def supplied_transcripts(
    path: Path, samples: Sequence[Sample], options: TranscriptOptions | None = None
) -> ReadyTranscripts:
    """Every recording needs one. Extra ones are allowed: a task may use part of a corpus."""
    if not path.exists():
        raise BenchError(f"There are no transcripts at {path}: it does not exist.")
    find = _files if path.is_dir() or is_archive(path.name) else _rows
    entries = find(path, options or TranscriptOptions())
    recordings = RecordingIndex(samples)
    problems = Problems(str(path), "Give each recording one transcript, under its file's name.")
    found: dict[int, dict[str, str]] = defaultdict(dict)  # row: each different text, and where
    unmatched = []
    for entry in entries:
        rows = recordings.named(entry.name)
        with problems.at(entry.where):
            if len(rows) > 1:
                raise BenchError(f"fits {' and '.join(recordings.origins[row] for row in rows)}")
            if rows:
                texts = found[rows[0]]  # made first: one that cannot be read is not also missing
                texts.setdefault(_tidy(entry.read()), entry.where)
            else:
                unmatched.append(entry.where)

    for row, origin in sorted(enumerate(recordings.origins), key=lambda pair: pair[1]):
        if row not in found:
            problems.add(f"{origin} has no transcript")
        elif len(found[row]) > 1:
            problems.add(f"{origin} has differing transcripts: {', '.join(found[row].values())}")
    if unmatched:
        count = plural(len(unmatched), "transcript")
        leftovers = f"no recording is named like {count}: {', '.join(unmatched)}"
        if problems.found:
            problems.add(leftovers)
        else:
            print(f"warning: {leftovers}", file=sys.stderr)
    problems.raise_if_any()
    return ReadyTranscripts(SOURCE, [next(iter(found[row])) for row in range(len(samples))])


def _files(folder: Path, options: TranscriptOptions) -> list[SuppliedTranscript]:
    files = CorpusFiles(folder).find(r"[^/]+\.(txt|cha)")
    if not files:
        raise BenchError(f"{folder} holds no .txt or .cha transcripts.")
    return [
        SuppliedTranscript(file.name, file.name, partial(options.read, file.path)) for file in files
    ]


def _rows(path: Path, options: TranscriptOptions) -> list[SuppliedTranscript]:
    def is_header(cells: list[str]) -> bool:
        return all(set(cells) & set(names) for names in (NAME_COLUMNS, TEXT_COLUMNS))

    try:
        table = read_table(path, header=is_header, encoding=options.encoding)
    except NoHeaderError as error:
        raise BenchError(
            f"{error}\nA table of transcripts needs the columns `recording` and `text`."
        ) from error
    name = next(column for column in NAME_COLUMNS if column in table.columns)
    text, *others = (column for column in TEXT_COLUMNS if column in table.columns)
    if others:
        raise BenchError(f"{path} has both {text!r} and {others[0]!r} columns: rename one.")
    return [
        SuppliedTranscript(
            row.cells[name], f"row {row.number} ({row.cells[name]})", row.cells[text].strip
        )
        for row in table.rows
    ]


def _tidy(text: str) -> str:
    if not (words := unicodedata.normalize("NFC", text).split()):
        raise BenchError("is empty")
    return " ".join(words)
