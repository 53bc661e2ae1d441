"""Reading LT-EDI's test part: one table of `Pid`, `text data` and `Class labels`."""

import re
from pathlib import Path

from harness import CorpusFiles, Problems, Sample, read_table

from ..reading import check_counts, required_file
from . import COUNTS, FILE_NAME

ADVICE = "`bench data fetch ltedi` downloads it."

COLUMNS = {"pid", "text data", "class labels"}


def load(root: Path) -> list[Sample]:
    problems = Problems("ltedi", ADVICE)
    table = required_file(CorpusFiles(root).find(re.escape(FILE_NAME)), FILE_NAME, problems)
    # Texts that repeat are kept, as in the shared task. The harness makes them one group.
    samples = [
        Sample(
            {"text": row.cells["text data"] or None},
            row.cells["class labels"].lower(),
            split="test",
            origin=f"{table.name}, row {row.number}",
            name=row.cells["pid"],
        )
        for row in read_table(table.path, header=COLUMNS.issubset).rows
    ]
    check_counts(samples, (sample.target for sample in samples), COUNTS, problems)
    problems.raise_if_any()
    return samples
