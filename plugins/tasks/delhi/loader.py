"""Reading the Delhi segments: `ictal7.mat` holds the variable `ictal`, of 1024 values."""

from pathlib import Path

from harness import BenchError, CorpusFiles, Problems, Sample, Signal, one_per_key

from ..eeg import parsing, read_mat, without_copies
from ..reading import check_counts, corpus_not_found
from . import COUNTS

ADVICE = "`bench data fetch delhi` downloads the whole corpus."

SEGMENT = rf"(?P<state>{'|'.join(COUNTS)})(?P<number>\d+)\.mat"
RATE = 200
LENGTH = 1024


def load(root: Path) -> list[Sample]:
    files, problems = CorpusFiles(root), Problems("delhi", ADVICE)
    if not (found := files.find(SEGMENT)):
        raise corpus_not_found(files, "segments", "ictal1.mat", problems)

    segments = one_per_key(
        found, lambda f: (f.match["state"].lower(), int(f.match["number"])), problems
    )
    samples = []
    for (state, number), file in segments.items():
        with problems.at(file.name), parsing("MATLAB file"):
            variables, synthetic = read_mat(file.path)
            if variables[state].shape != (LENGTH,):
                raise BenchError(f"it has {variables[state].size} values, not a column of {LENGTH}")
            inputs = {"eeg": Signal(variables[state], RATE, synthetic=synthetic)}
            samples.append(
                Sample(inputs, state, split="test", origin=file.name, name=f"{state}{number}")
            )
    problems.raise_if_any()
    # Ictal 36 and 37 are 25 and 26 again, and preictal 42 and 43 are 39 and 40.
    samples = without_copies(samples)
    check_counts(samples, (sample.target for sample in samples), COUNTS, problems)
    problems.raise_if_any()
    return samples
