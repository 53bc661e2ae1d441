"""Reading ds004504's copy: EEGLAB chunks of 15 s, and the official table of participants."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from harness import BenchError, CorpusFiles, Problems, Sample, Signal, one_per_key, read_table

from ..eeg import SCALP_CHANNELS, first_minute, in_windows, parsing, read_mat
from ..reading import GENDERS, check_counts, corpus_not_found, required_file
from . import CHUNK, COUNTS

ADVICE = (
    "`bench data fetch ds004504` downloads the copy that the tasks read. "
    "Run the official release with --manifest."
)

GROUPS = {"C": "control", "A": "alzheimers", "F": "frontotemporal"}
COLUMNS = {"participant_id", "gender", "age", "group"}
RATE = 95
CHUNKS = 4


def load(root: Path, classes: Sequence[str], window_seconds: int | None = None) -> list[Sample]:
    files, problems = CorpusFiles(root), Problems("ds004504", ADVICE)
    if not (found := files.find(CHUNK)):
        raise corpus_not_found(files, "chunks", "sub-001_eeg_chunk_0.set", problems)
    # The copy's train and test folders mean nothing: one person has chunks in both.
    chunks = one_per_key(
        found, lambda f: (f.match["person"].lower(), int(f.match["number"])), problems
    )
    table = required_file(files.find(r"participants\.tsv"), "participants.tsv", problems)

    samples, labels = [], []
    rows = {
        row.cells["participant_id"].lower(): row.cells
        for row in read_table(table.path, header=COLUMNS.issubset).rows
    }
    for person in sorted({person for person, _ in chunks} - rows.keys()):
        problems.add(f"{person}: it has no row in {table.name}")
    for person, cells in rows.items():
        labels.append(label := GROUPS.get(cells["group"].upper()))
        with problems.at(person):
            if label is None:
                raise BenchError(f"its group is {cells['group']!r}, not one of {' '.join(GROUPS)}")
            if label not in classes:
                continue
            if missing := [str(n) for n in range(CHUNKS) if (person, n) not in chunks]:
                raise BenchError(f"it lacks chunk {', '.join(missing)}")
            gender = GENDERS.get(cells["gender"].upper(), cells["gender"])
            samples.append(
                Sample(
                    {"eeg": _joined([chunks[person, n].path for n in range(CHUNKS)])},
                    label,
                    group=person,
                    person=person,
                    origin=person,
                    name=person,
                    attributes={"gender": gender, "age": cells["age"]},
                )
            )
    check_counts(samples, labels, COUNTS, problems)
    problems.raise_if_any()
    return in_windows(samples, window_seconds)


def _joined(paths: Sequence[Path]) -> Signal:
    """Each chunk's last time point repeats as the next one's first, and is kept once."""
    first, *rest = map(_read_chunk, paths)
    values = first.values
    for path, chunk in zip(paths[1:], rest, strict=True):
        if not np.array_equal(values[:, -1], chunk.values[:, 0]):
            raise BenchError(f"{path.name} does not continue the chunk before it")
        values = np.hstack([values, chunk.values[:, 1:]])
    return first_minute(values, RATE, SCALP_CHANNELS, synthetic=first.synthetic)


def _read_chunk(path: Path) -> Signal:
    with parsing(f"EEGLAB file {path.name}"):
        variables, synthetic = read_mat(path)
        names = [name.lower() for name in variables["chanlocs"]["labels"]]
        values = variables["data"][[names.index(name) for name in SCALP_CHANNELS]]
        return Signal(values, RATE, synthetic=synthetic)
