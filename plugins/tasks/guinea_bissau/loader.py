"""Reading the Guinea-Bissau corpus: a table of people, and a table of signals for each."""

import re
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas

from harness import (
    SYNTHETIC_MARK,
    BenchError,
    CorpusFiles,
    Problems,
    Sample,
    Signal,
    one_per_key,
    read_table,
)

from ..eeg import RESTING_SECONDS, first_minute, in_windows, parsing, recording_date
from ..reading import check_counts, corpus_not_found, required_file
from . import COUNTS, TABLE_NAME

ADVICE = "`bench data fetch guinea_bissau` downloads the whole corpus."

SIGNALS = r"signal-(?P<id>\d+)\.csv"  # the Nigerian files of the same release have two numbers
COLUMNS = {"subject.id", "group", "eyes.condition", "recordedperiod", "starttime"}
CHANNELS = ("af3", "af4", "f3", "f4", "f7", "f8", "fc5", "fc6", "o1", "o2", "p7", "p8", "t7", "t8")
RATE = 128


def load(root: Path, window_seconds: int | None = None) -> list[Sample]:
    files, problems = CorpusFiles(root), Problems("guinea_bissau", ADVICE)
    packed, unpacked = (
        one_per_key(files.find(SIGNALS + suffix), lambda file: file.match["id"], problems)
        for suffix in (r"\.gz", "")
    )
    if not (signals := unpacked | packed):
        raise corpus_not_found(files, "signals", "signal-1.csv.gz", problems)
    table = required_file(files.find(re.escape(TABLE_NAME)), TABLE_NAME, problems)

    # All who began with their eyes open are controls, so open eyes would give the label away.
    people = [
        row.cells
        for row in read_table(table.path, header=COLUMNS.issubset).rows
        if not row.cells["eyes.condition"].lower().startswith("open")
    ]
    samples = []
    for cells in people:
        person = cells["subject.id"]
        file = signals.get(person)
        with problems.at(file.name if file else f"signal-{person}.csv.gz"):
            if file is None:
                raise BenchError("is missing")
            samples.append(
                Sample(
                    {"eeg": _read_signal(file.path)},
                    cells["group"].lower(),
                    group=person,
                    person=person,
                    origin=file.name,
                    name=person,
                    recording=_recording(cells),
                )
            )
    check_counts(samples, (cells["group"].lower() for cells in people), COUNTS, problems)
    problems.raise_if_any()
    return in_windows(samples, window_seconds)


def _read_signal(path: Path) -> Signal:
    with parsing("table of signals"):
        table = pandas.read_csv(path, nrows=RESTING_SECONDS * RATE).rename(columns=str.lower)
        values = table[list(CHANNELS)].to_numpy(np.float32).T
    # The headset adds about 4,000 µV to each channel.
    centred = values - np.median(values, axis=1, keepdims=True)
    return first_minute(centred, RATE, CHANNELS, synthetic=SYNTHETIC_MARK in table)


def _recording(cells: Mapping[str, str]) -> dict[str, float]:
    start, seconds = cells["starttime"], cells["recordedperiod"]
    try:
        day = datetime.strptime(start, "%d/%m/%Y %H:%M")
        return {**recording_date(day), "duration": int(seconds)}
    except ValueError:
        raise BenchError(
            f"its startTime and recordedPeriod in {TABLE_NAME} are {start!r} and {seconds!r}, "
            "not like '27/5/2020 14:33' and '301'"
        ) from None
