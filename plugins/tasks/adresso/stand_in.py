"""A stand-in for ADReSSo: its four archives unpacked, and the tables of test labels beside them."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..planting import apparent_class, write_lines, write_voice
from .loader import FOLDERS, SCORES

TRAIN, TEST = 56, 24
PROGRESSION_TRAIN, PROGRESSION_TEST = 36, 12  # a third of them decline
LOWEST_SCORE, SCORE_RANGE = (27, 8), (4, 16)  # by diagnosis
QUESTION_MS = (200, 500)  # by diagnosis: the real interviewer may give it away too


def write(folder: Path) -> None:
    random = np.random.default_rng(0)
    root = folder / "ADReSSo21"
    train, test = root / "diagnosis/train", root / "diagnosis/test-dist"

    rows = []
    for number in range(TRAIN):
        name, diagnosis = f"adrso{901 + number}", number % 2
        group = list(FOLDERS)[diagnosis]
        rows.append(
            [number + 1, name, _speaker(train, Path(group, name), diagnosis, random), group]
        )
    _table(train / f"{SCORES}.csv", ["", "adressfname", "mmse", "dx"], rows)

    diagnoses, scores = {}, {}
    for number, diagnosis in enumerate(random.permutation([0, 1] * (TEST // 2))):
        name = f"adrsdt{901 + number}"
        diagnoses[name] = ("Control", "ProbableAD")[diagnosis]
        scores[name] = _speaker(test, Path(name), diagnosis, random)
    _table(test / "test_results_task1.csv", ["ID", "Prediction"], [(name, "") for name in scores])
    _table(root / "task1.csv", ["ID", "Dx"], diagnoses.items())
    _table(root / "task2.csv", ["ID", "MMSE"], scores.items())
    _write_progression(root, random)


def _write_progression(root: Path, random: np.random.Generator) -> None:
    def patient(path: Path, declines: bool) -> None:
        write_voice(path, random, apparent_class(random, int(declines), 2), random.uniform(1, 1.5))

    train, test = root / "progression/train", root / "progression/test-dist"
    for number in range(PROGRESSION_TRAIN):
        folder = "no_decline" if number % 3 else "decline"
        patient(train / f"audio/{folder}/adrsp{901 + number}.wav", folder == "decline")
    labels = {f"adrspt{901 + number}": number % 3 == 0 for number in range(PROGRESSION_TEST)}
    for name, declines in labels.items():
        patient(test / f"audio/{name}.wav", declines)
    _table(test / "test_results_task3.csv", ["ID", "Prediction"], [(name, "") for name in labels])
    _table(root / "task3.csv", ["ID", "Decline"], labels.items())


def _speaker(part: Path, name: Path, diagnosis: int, random: np.random.Generator) -> int:
    """Write a speaker's files, and give their MMSE score."""
    shown, asked = (apparent_class(random, diagnosis, 2) for _ in range(2))
    edges = [0, QUESTION_MS[asked], 1000, int(random.integers(1400, 1800))]
    write_voice(part / "audio" / f"{name}.wav", random, shown, edges[-1] / 1000)
    turns = [(n, "PAR" if n > 1 else "INV", *span) for n, span in enumerate(pairwise(edges), 1)]
    _table(part / "segmentation" / f"{name}.csv", ["", "speaker", "begin", "end"], turns)
    return LOWEST_SCORE[diagnosis] + int(random.integers(SCORE_RANGE[diagnosis]))


def _table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_lines(path, (",".join(f'"{cell}"' for cell in row) for row in [header, *rows]))
