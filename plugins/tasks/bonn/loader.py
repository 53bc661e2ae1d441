"""Reading the Bonn segments: text files of 4097 numbers, one a line."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from harness import (
    SYNTHETIC_MARK,
    BenchError,
    CorpusFiles,
    Problems,
    Sample,
    Signal,
    one_per_key,
    read_text,
)

from . import SEGMENTS_PER_SET

RATE = 173.61
LENGTH = 4097
FILE_LETTERS = dict(zip("ABCDE", "ZONFS", strict=True))

# Channels that were recorded together correlate above this. No healthy segment reaches 0.23
# with a patient's.
SAME_RECORDING = 0.5


def load(root: Path, sets_by_class: Mapping[str, str]) -> list[Sample]:
    class_of = {FILE_LETTERS[set_]: name for name, sets in sets_by_class.items() for set_ in sets}
    files = CorpusFiles(root)
    found = files.find(rf"([{''.join(class_of)}])[ _-]?(\d+)\.txt")
    if not found:
        raise BenchError(_not_found_message(files))

    problems = Problems("bonn", "`bench data fetch bonn` downloads the whole corpus.")
    segments = one_per_key(found, lambda f: f"{f.match[1].upper()}{int(f.match[2]):03}", problems)
    signals = {}
    for name, file in segments.items():
        with problems.at(file.name):
            signals[name] = _read_segment(file.path)
    if not any(signal.synthetic for signal in signals.values()):
        for letter in class_of:
            _check_set_complete(letter, [name for name in segments if name[0] == letter], problems)
    problems.raise_if_any()

    recordings = _recordings(list(signals.values()))
    return [
        Sample({"eeg": signal}, class_of[name[0]], str(recording), origin=segments[name].name)
        for (name, signal), recording in zip(signals.items(), recordings, strict=True)
    ]


def _read_segment(path: Path) -> Signal:
    try:
        return _segment(path, path.read_bytes())
    except OSError as error:
        raise BenchError(f"cannot be read: {error.strerror}") from error


@lru_cache(maxsize=len(FILE_LETTERS) * SEGMENTS_PER_SET)
def _segment(path: Path, _content: bytes) -> Signal:
    """Cached by content, as the five tasks share their files."""
    text = read_text(path)
    numbers = text.replace(f"# {SYNTHETIC_MARK}", "")
    try:
        values = np.array(numbers.split(), dtype=float)
    except ValueError:
        lines = enumerate(numbers.split("\n"), start=1)
        number, line = next((number, line) for number, line in lines if not _is_numeric(line))
        raise BenchError(f"line {number} holds {line[:40]!r}, not a number") from None
    if len(values) != LENGTH:
        raise BenchError(f"it has {len(values)} values, not {LENGTH}")
    return Signal(values, RATE, synthetic=SYNTHETIC_MARK in text)


def _is_numeric(line: str) -> bool:
    try:
        np.array(line.split(), dtype=float)
    except ValueError:
        return False
    return True


def _check_set_complete(letter: str, names: Sequence[str], problems: Problems) -> None:
    if len(names) != SEGMENTS_PER_SET:
        expected = {f"{letter}{number:03}" for number in range(1, SEGMENTS_PER_SET + 1)}
        odd = f": check {', '.join(sorted(expected.symmetric_difference(names)))}" if names else ""
        problems.add(f"set {letter} has {len(names)} segments, not {SEGMENTS_PER_SET}{odd}")


def _recordings(signals: Sequence[Signal]) -> np.ndarray:
    """A group number for each segment: the connected components of correlated ones."""
    rows = np.concatenate([signal.values for signal in signals])
    rows -= rows.mean(axis=1, keepdims=True)
    products = rows @ rows.T
    correlation = products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))
    # SciPy's connected_components would take longer to import than the corpus takes to read.
    numbers = np.arange(len(signals))
    for one, other in np.argwhere(np.triu(np.abs(correlation) > SAME_RECORDING, k=1)):
        numbers[numbers == numbers[other]] = numbers[one]
    return numbers


def _not_found_message(files: CorpusFiles) -> str:
    for table in files.find(r"[^/]*\.csv"):
        with table.path.open("rb") as file:
            if b"X178" in file.readline(10_000).upper():
                return (
                    f'bonn: {table.name} is the "Epileptic Seizure Recognition" table: this corpus '
                    "cut into seconds, so that pieces of one segment would be both trained and "
                    "tested on.\nGet the whole segments with `bench data fetch bonn`."
                )
    return (
        f"bonn: {files.root} holds no segments, such as Z001.txt or Z.zip.\n"
        "Get them with `bench data fetch bonn`."
    )
