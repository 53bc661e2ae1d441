"""What a table's columns predict: probabilities, labels or numbers."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from ..data.manifest.cells import filled, read_numbers, spelling
from ..data.manifest.table import Findings, ManifestRow
from ..errors import BenchError
from ..io.tables import decimal_mark, parse_number
from ..results.records import External
from ..specs.task import Target

PREDICTION = "prediction"
ROUNDING = 0.005 + 1e-9  # of a probability that was written with two decimals
MAX_SUM_ERROR = 0.05  # of a row's sum, however many classes it has


def probability_columns(target: Target) -> list[str]:
    return [f"p_{name}".lower() for name in target.classes]


def read_outputs(
    rows: Sequence[ManifestRow], target: Target, findings: Findings
) -> tuple[np.ndarray, External]:
    """An output for each row, as a model would return it; a label becomes one-hot."""
    columns = findings.manifest.columns
    if not target.classes:
        return read_numbers(rows, PREDICTION, findings), "numbers"
    labels = _labels(rows, target, findings) if PREDICTION in columns else None
    if labels is not None and set(columns).isdisjoint(probability_columns(target)):
        return np.eye(target.width)[labels], "labels"
    output = _probabilities(rows, target, findings)
    if labels is not None:
        _check_agreement(rows, labels, output, findings)
    # Probabilities that are all 0 or 1 are hard labels.
    return output, "labels" if np.isin(output, (0, 1)).all() else "probabilities"


def _labels(rows: Sequence[ManifestRow], target: Target, findings: Findings) -> np.ndarray:
    """Class indices, with -1 where there is a problem."""
    indices = {spelling(name): index for index, name in enumerate(target.classes)}
    labels = np.full(len(rows), -1)
    for position, row in enumerate(rows):
        with findings.at(row, PREDICTION):
            if (name := spelling(filled(row[PREDICTION]))) not in indices:
                raise BenchError(f"is {name[:40]!r}, not one of {', '.join(target.classes)}")
            labels[position] = indices[name]
    return labels


def _probabilities(rows: Sequence[ManifestRow], target: Target, findings: Findings) -> np.ndarray:
    """With NaN in the rows that have a problem."""
    names = probability_columns(target)
    given = {index: name for index, name in enumerate(names) if name in findings.manifest.columns}
    mark = decimal_mark(row[name] for row in rows for name in given.values())
    output = np.full((len(rows), target.width), np.nan)
    for position, row in enumerate(rows):
        for index, name in given.items():
            with findings.at(row, name):
                if not 0 <= (value := parse_number(filled(row[name]), mark)) <= 1:
                    raise BenchError(
                        "is not from 0 to 1. Give fractions, not logits or percentages"
                    )
                output[position, index] = value
    if target.width == 2 and len(given) == 1:
        (index,) = given
        output[:, 1 - index] = 1 - output[:, index]
    elif missing := [name for name in names if name not in given.values()]:
        findings.add(f"every class needs its probability: add {', '.join(missing)}")
    totals = output.sum(axis=1)
    bad_sum = np.abs(totals - 1) > min(ROUNDING * target.width, MAX_SUM_ERROR)
    for row in compress(rows, bad_sum):
        findings.add("its probabilities do not sum to 1", row)
    return output / np.where(bad_sum, np.nan, totals)[:, None]


def _check_agreement(
    rows: Sequence[ManifestRow], labels: np.ndarray, output: np.ndarray, findings: Findings
) -> None:
    readable = (labels >= 0) & ~np.isnan(output).any(axis=1)
    for row in compress(rows, readable & (labels != output.argmax(axis=1))):
        findings.add(
            f"{PREDICTION} is not the most probable class (of equals, the first), which is what "
            f"would be scored. Keep either {PREDICTION} or the probabilities",
            row,
        )
