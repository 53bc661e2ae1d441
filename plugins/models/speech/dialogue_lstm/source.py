"""The user's source corpus: recordings of one speaker each, rated continuously."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from harness import (
    Audio,
    BenchError,
    CorpusFile,
    CorpusFiles,
    Problems,
    decimal_mark,
    parse_number,
    read_audio,
    read_table,
)

from .scale import DIMENSIONS, HIGHEST, LOWEST, THRESHOLDS, Dimension

COLUMNS = ("audio", "ratings")
MANIFEST = r"manifest\.(?:csv|tsv|txt|xlsx|jsonl|parquet)"
ADVICE = (
    "The source is a folder with a manifest.csv of the columns audio and ratings: a recording and "
    "its table of time (in seconds), activation and valence (from -1 to 1), both in that folder."
)
OVERSHOOT_SECONDS = 1.0  # raters often go on a little after a recording's end


@dataclass(frozen=True)
class Trace:
    """A recording's ratings from -1 to 1, NaN where there is none, at rising times."""

    seconds: np.ndarray
    values: dict[Dimension, np.ndarray]
    speaker: str = ""  # if the manifest names one

    def rating(self, dimension: Dimension, seconds: float) -> float:
        """On the 1-5 scale, interpolated. NaN before the first rating and after the last."""
        value = np.interp(seconds, self.seconds, self.values[dimension], np.nan, np.nan)
        return float(LOWEST + (value + 1) / 2 * (HIGHEST - LOWEST))


def read_source(folder: Path, *, needs_speakers: bool = False) -> list[tuple[Audio, Trace]]:
    """The rated recordings, sorted by hash so that the manifest's order does not matter."""
    manifest, files = _inventory(folder)
    table = read_table(manifest.path, header=lambda names: set(COLUMNS) <= set(names))

    def find(cell: str) -> Path:
        written = posixpath.join(posixpath.dirname(manifest.name), cell.replace("\\", "/"))
        name = posixpath.normpath(written)
        found = [f for f in files if f.name == name] or [
            f for f in files if f.name.casefold() == name.casefold()
        ]
        if len(found) != 1:
            raise BenchError("is no file in the source's folder, as a path from the manifest")
        return found[0].path

    problems, rated = Problems(str(manifest.path), ADVICE), {}
    for row in table.rows:
        audio = None
        with problems.at(f"row {row.number}: {row.cells['audio']!r}"):
            audio = read_audio(find(row.cells["audio"]))
            if audio.digest in rated:
                raise BenchError("is the same recording as an earlier row's")
        with problems.at(f"row {row.number}: {row.cells['ratings']!r}"):
            trace = read_trace(find(row.cells["ratings"]))
            if audio:
                _check_times(trace, audio)
                speaker = row.cells.get("speaker", "").casefold()
                rated[audio.digest] = audio, replace(trace, speaker=speaker)
    if len(table.rows) < 2:
        problems.add("it takes two recordings or more: some are held out to stop the training")
    if needs_speakers and not all(trace.speaker for _, trace in rated.values()):
        problems.add("normalise_by=speaker takes a column speaker, with a name in every row")
    problems.raise_if_any()
    return [rated[digest] for digest in sorted(rated)]


def _inventory(folder: Path) -> tuple[CorpusFile, list[CorpusFile]]:
    """The manifest, and the files that it may name: those that the folder's hash covers."""
    if not folder.is_dir():
        raise BenchError(f"source: {folder} is not a folder. {ADVICE}")
    found = CorpusFiles(folder)
    manifests = [file for file in found.find(MANIFEST) if _is_visible(file)]
    if len(manifests) != 1:
        raise BenchError(f"source: {folder} holds {len(manifests)} manifests, not one. {ADVICE}")
    return manifests[0], [file for file in found.find(".+") if _is_visible(file)]


def _is_visible(file: CorpusFile) -> bool:
    return "/." not in f"/{file.name}"


def read_trace(path: Path) -> Trace:
    def is_header(names: list[str]) -> bool:
        return {"time", *THRESHOLDS} <= {DIMENSIONS.get(name, name) for name in names}

    table = read_table(path, header=is_header)
    named = [name for name in table.columns if name in DIMENSIONS]
    if len(named) > len(THRESHOLDS):
        raise BenchError("has both activation and arousal, which are one thing: keep one")
    numbers = [row.number for row in table.rows]
    cells = {name: [row.cells[name] for row in table.rows] for name in ("time", *named)}
    mark = decimal_mark(cell for column in cells.values() for cell in column)
    columns = {name: _numbers(name, column, numbers, mark) for name, column in cells.items()}

    seconds = columns.pop("time")
    if len(seconds) < 2:
        raise BenchError("has fewer than two times")
    _refuse(numbers, ~(seconds >= 0), "the time is missing or negative")
    counts = Counter(seconds)
    _refuse(numbers, np.array([counts[at] > 1 for at in seconds]), "another row has the same time")
    for name, values in columns.items():
        _refuse(numbers, np.abs(values) > 1, f"the {name} is not from -1 to 1")
    order = seconds.argsort()
    return Trace(seconds[order], {DIMENSIONS[name]: v[order] for name, v in columns.items()})


def _numbers(name: str, cells: Sequence[str], rows: Sequence[int], mark: str | None) -> np.ndarray:
    values = []
    for row, cell in zip(rows, cells, strict=True):
        try:
            values.append(parse_number(cell, mark) if cell else np.nan)
        except BenchError as error:
            raise BenchError(f"row {row}, {name}: {error}") from error
    return np.array(values)


def _refuse(rows: Sequence[int], wrong: np.ndarray, cause: str) -> None:
    """Report the first wrong row only: a table on another scale has thousands."""
    if wrong.any():
        raise BenchError(f"row {rows[int(wrong.argmax())]}: {cause}")


def _check_times(trace: Trace, audio: Audio) -> None:
    if trace.seconds[-1] > audio.duration + OVERSHOOT_SECONDS:
        raise BenchError(
            f"goes on until {trace.seconds[-1]:g}, but its recording lasts {audio.duration:.1f} s"
        )
