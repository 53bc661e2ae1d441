"""A manifest's inputs: all that a model may see. Nothing here needs a label."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from textwrap import shorten
from typing import Any, TypeVar

import numpy as np

from ..data.audio import read_audio
from ..data.chat import read_chat
from ..data.eeg import Signal
from ..data.eeg_file import Recording, read_eeg
from ..data.text import read_text
from ..errors import BenchError, plural
from .cells import filled, read_numbers
from .columns import Columns
from .dialogues import read_dialogue_inputs
from .options import ManifestOptions
from .paths import Folder
from .table import Findings, Row, listed

T = TypeVar("T")

_TEXT_FILES: dict[str, Callable[[Path], str]] = {
    ".txt": read_text,
    ".cha": lambda path: read_chat(path).text,
}


def read_inputs(
    rows: Sequence[Row], columns: Columns, options: ManifestOptions, findings: Findings
) -> dict[Row, dict[str, Any]]:
    """Each row's inputs by name. They are all there unless `findings` has a problem."""
    column = columns.by_role
    readers: dict[str, Callable[[], Mapping[Row, Any]]] = {
        "text": lambda: _texts(rows, column["text"], findings),
        "audio": lambda: _files(rows, column["audio"], read_audio, findings),
        "eeg": lambda: _signals(rows, column["eeg"], options, findings),
        "features": lambda: _features(rows, columns.features, findings),
    }
    values = {name: readers[name]() for name in columns.inputs}
    values |= read_dialogue_inputs(rows, columns, findings)
    return {row: {name: of[row] for name, of in values.items() if row in of} for row in rows}


def _files(
    rows: Sequence[Row], column: str, read: Callable[[Path], T], findings: Findings
) -> dict[Row, T]:
    folder, read_once = Folder(findings.manifest.folder), cache(read)
    contents = {}
    for row in rows:
        with findings.at(row, f"{column} {row[column][:200]}".strip()):
            contents[row] = read_once(folder.find(filled(row[column])))
    return contents


def _texts(rows: Sequence[Row], column: str, findings: Findings) -> dict[Row, str]:
    # Taken as the texts themselves, file names would be learnt from, and they often tell the label.
    if 2 * sum(row[column].lower().endswith(tuple(_TEXT_FILES)) for row in rows) > len(rows):
        return _files(rows, column, _text_file, findings)
    texts = {}
    for row in rows:
        with findings.at(row, column):
            texts[row] = filled(row[column]).replace("\N{NO-BREAK SPACE}", " ")
    return texts


def _text_file(path: Path) -> str:
    if path.suffix.lower() not in _TEXT_FILES:
        raise BenchError(f"is not a {' or '.join(_TEXT_FILES)} file")
    return filled(_TEXT_FILES[path.suffix.lower()](path).strip())


def _signals(
    rows: Sequence[Row], column: str, options: ManifestOptions, findings: Findings
) -> dict[Row, Signal]:
    """Models take one rate and one set of channels for granted."""

    def read(path: Path) -> Recording:
        return read_eeg(path, options.eeg_channels, options.eeg_rate)

    recordings = _files(rows, column, read, findings)
    if not recordings:
        return {}
    channels = _commonest([recording.channels for recording in recordings.values()])
    rate = _commonest([recording.signal.rate for recording in recordings.values()])
    for row, (own_channels, signal) in recordings.items():
        if odd := sorted({*own_channels} ^ {*channels}):
            differences = [f"{'lacks' if name in channels else 'has'} {name}" for name in odd]
            findings.add(
                f"{column} {listed(differences)}, unlike most recordings: "
                "choose channels that all have with --eeg-channels",
                row,
            )
        if signal.rate != rate:
            findings.add(
                f"{column} is at {signal.rate:g} Hz, but most recordings are at {rate:g} Hz: "
                "--eeg-rate resamples them all to one rate",
                row,
            )
    findings.notes.append(f"EEG at {rate:g} Hz. Channels: {listed(channels)}.")
    return {row: recording.signal for row, recording in recordings.items()}


def _features(
    rows: Sequence[Row], columns: Sequence[str], findings: Findings
) -> dict[Row, np.ndarray]:
    blocks = [
        (_vectors if any(row[name].startswith("[") for row in rows) else read_numbers)(
            rows, name, findings
        )
        for name in columns
    ]
    # Formats and spreadsheets keep 7 to 17 digits, and the fingerprint must not hang on the last.
    fractions, exponents = np.frexp(np.column_stack(blocks))
    single_precision = np.ldexp(fractions.astype(np.float32).astype(float), exponents)
    return dict(zip(rows, single_precision, strict=True))


def _vectors(rows: Sequence[Row], column: str, findings: Findings) -> np.ndarray:
    """(rows, length), from a column of lists such as embeddings. NaN where there is a problem."""
    vectors = {}
    for row in rows:
        with findings.at(row, column):
            vectors[row] = _vector(filled(row[column]))
    length = _commonest([len(vector) for vector in vectors.values()] or [1])
    block = np.full((len(rows), length), np.nan)
    for index, row in enumerate(rows):
        if row in vectors and len(vectors[row]) != length:
            findings.add(f"{column} has {plural(len(vectors[row]), 'number')}, not {length}", row)
        elif row in vectors:
            block[index] = vectors[row]
    return block


def _vector(cell: str) -> np.ndarray:
    fault = BenchError(f"is {shorten(cell, 40)!r}, not a list of finite numbers such as [0.5, 2]")
    try:
        vector = np.array(json.loads(cell), dtype=float)
    except (OverflowError, RecursionError, TypeError, ValueError):
        raise fault from None
    if vector.ndim != 1 or not vector.size or not np.isfinite(vector).all():
        raise fault
    return vector + 0.0


def _commonest(values: Sequence[T]) -> T:
    return Counter(values).most_common(1)[0][0]
