"""A protocol's folds as a table, to be joined to anybody's copy of the corpus."""

import re
from collections.abc import Sequence

import numpy as np

from ..data.dataset import Dataset
from ..data.folds import Fold
from ..escaping import csv_text

# A spreadsheet would round a bare hash that happens to read as a number, such as 12345e6789.
ID_PREFIX = "id_"
PARTS = "train", "validation", "test"

_ORIGIN = re.compile(r"(?P<file>.*?)(,? row (?P<row>\d+))?", re.DOTALL)


def splits_csv(dataset: Dataset, folds: Sequence[Fold], caveats: Sequence[str] = ()) -> str:
    """A line for each sample, in the corpus's order, with its part in every fold."""
    parts = np.empty((len(dataset), len(folds)), dtype=object)
    for number, fold in enumerate(folds):
        for name, rows in zip(PARTS, fold.parts, strict=True):
            parts[rows, number] = name
    lines = [
        [
            ID_PREFIX + id_,
            *file_and_row(sample.origin),
            ID_PREFIX + group,
            sample.target,
            *in_folds,
        ]
        for id_, sample, group, in_folds in zip(
            dataset.ids, dataset.samples, dataset.groups, parts, strict=True
        )
    ]
    lines.sort(key=lambda line: (line[1], line[2] or 0))
    header = ["id", "file", "row", "group", "label", *map("fold_{}".format, range(len(folds)))]
    if caveats:
        header, lines = [*header, "notes"], [[*line, "; ".join(caveats)] for line in lines]
    return csv_text([header, *lines])


def file_and_row(origin: str) -> tuple[str, int | None]:
    match = _ORIGIN.fullmatch(origin)
    assert match
    return match["file"], int(match["row"]) if match["row"] else None
