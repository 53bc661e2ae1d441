"""Cutting a manifest's recordings by its start and end columns."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ...errors import BenchError
from ...io.audio import Audio
from ...io.eeg_recording import Recording
from ...io.video import Video
from .cells import filled, read_numbers
from .names import MILLISECONDS
from .table import Findings, ManifestRow

Spans = Mapping[ManifestRow, tuple[float, float]]  # in seconds

_CLOCK = re.compile(r"(\d+:)?\d+:[0-5]\d([.,]\d+)?")
_ALREADY_CUT = 0.25  # seconds by which a clip's length may differ from its span's


def read_spans(
    rows: Sequence[ManifestRow], by_role: Mapping[str, str], findings: Findings
) -> Spans | None:
    """None if the manifest gives none."""
    if "start" not in by_role:
        return None
    starts = _seconds(rows, by_role["start"], findings)
    if "end" in by_role:
        ends = _seconds(rows, by_role["end"], findings)
    else:
        ends = starts + _seconds(rows, by_role["duration"], findings)
    spans = zip(rows, starts.tolist(), ends.tolist(), strict=True)
    return {row: (start, end) for row, start, end in spans if not math.isnan(start + end)}


def cut_recordings(
    recordings: Mapping[ManifestRow, Any],
    spans: Spans,
    cut: Callable[[Any, float, float], Any],
    column: str,
    findings: Findings,
) -> dict[ManifestRow, Any]:
    rows = [row for row in recordings if row in spans]
    # Clips often keep the times that they had in the recording that they were cut from.
    whole = sum(abs(recordings[row].duration - np.ptp(spans[row])) < _ALREADY_CUT for row in rows)
    if 2 * whole > len(rows) == len({row[column] for row in rows}) and any(
        spans[row][1] > recordings[row].duration + _ALREADY_CUT for row in rows
    ):
        findings.notes.append(f"Each {column} file is read whole: it is as long as its span.")
        return dict(recordings)
    findings.notes.append(f"Each {column} file is cut from its row's start to its end.")
    excerpts = {}
    for row in rows:
        with findings.at(row, f"{column} {row[column][:200]}"):
            excerpts[row] = cut(recordings[row], *spans[row])
    if len(excerpts) < len(rows) / 2:
        findings.add(
            "times are in seconds, or in milliseconds in columns such as start_ms. To read whole "
            "files, name those columns with --ignore-columns"
        )
    return excerpts


def whole_digests(values: Iterable[Any]) -> Iterator[str]:
    """Those of the whole recordings that these inputs are cut from."""
    for value in values:
        if isinstance(value, Recording):
            yield value.whole.digest
        elif isinstance(value, Audio):
            yield from (piece.file.info.digest for piece in value._pieces)
        elif isinstance(value, Video):
            yield value._file.info.digest


def _seconds(rows: Sequence[ManifestRow], column: str, findings: Findings) -> np.ndarray:
    if not any(":" in row[column] for row in rows):
        numbers = read_numbers(rows, column, findings)
        return numbers / 1000 if MILLISECONDS.fullmatch(column) else numbers
    seconds = np.full(len(rows), np.nan)
    for index, row in enumerate(rows):
        with findings.at(row, column):
            if not _CLOCK.fullmatch(filled(row[column])):
                raise BenchError(f"is {row[column]!r}, not a time such as 0:01:02.5")
            parts = row[column].replace(",", ".").split(":")
            seconds[index] = sum(float(part) * 60**n for n, part in enumerate(reversed(parts)))
    return seconds
