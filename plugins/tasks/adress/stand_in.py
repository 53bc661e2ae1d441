"""A stand-in for ADReSS, in its layout: both archives unpacked, and the test labels beside them."""

from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

import numpy as np

from harness import SYNTHETIC_MARK

from ..planting import apparent_class, sentence, write_lines, write_table, write_voice

TRAIN_PER_CLASS, TEST_PER_CLASS = 36, 16
TURNS, TURN_MS = 4, 700
SCORES = ((28, 29, 30), (22, 15, 7))  # by diagnosis; every class of severity occurs


def write(folder: Path) -> None:
    random = np.random.default_rng(0)
    root, names = folder / "ADReSS-IS2020-data", (f"S{number}" for number in count(801))

    def speakers(part: str, group: str, diagnoses: Iterable[int]) -> list[list[object]]:
        rows: list[list[object]] = []
        for index, (diagnosis, name) in enumerate(zip(diagnoses, names, strict=False)):
            recording = root / part / "Full_wave_enhanced_audio" / group / f"{name}.wav"
            shown = apparent_class(random, diagnosis, 2)
            write_voice(recording, random, shown, TURNS * TURN_MS / 1000)
            mmse = SCORES[diagnosis][index % 3]
            transcript = _chat(random, diagnosis, mmse)
            write_lines(root / part / "transcription" / group / f"{name}.cha", transcript)
            rows.append([name, 60 + index % 20, ("female", "male")[index % 2], diagnosis, mmse])
        return rows

    for diagnosis, group in enumerate(["cc", "cd"]):
        rows = [
            [*row[:3], row[4]] for row in speakers("train", group, [diagnosis] * TRAIN_PER_CLASS)
        ]
        if group == "cc":
            rows[0][3] = "NA"  # as for one real control
        _table(root / "train" / f"{group}_meta_data.txt", ["ID", "age", "gender", "mmse"], rows)

    rows = speakers("test", "", random.permutation([0, 1] * TEST_PER_CLASS).tolist())
    _table(root / "test/meta_data.txt", ["ID", "age", "gender"], [row[:3] for row in rows])
    _table(root / "test/test_results.txt", ["ID", "Prediction"], [[row[0], ""] for row in rows])
    _table(root / "test_labels.txt", ["ID", "age", "gender", "Label", "mmse"], rows)


def _chat(random: np.random.Generator, diagnosis: int, mmse: int) -> list[str]:
    shown = apparent_class(random, diagnosis, 2)
    turns = ["*INV:\ttell me what you see ."]
    for _ in range(TURNS - 1):
        first, *rest = sentence(random, shown)
        hesitation = f"&uh (..) {first} [/] " if shown else ""
        turns.append(f"*PAR:\t{hesitation}{first} {' '.join(rest)} .")
    return [
        "@UTF8",
        "@Begin",
        "@Languages:\teng",
        "@Participants:\tPAR Participant, INV Investigator",
        f"@ID:\teng|Pitt|PAR|||{('Control', 'ProbableAD')[diagnosis]}||Participant|{mmse}||",
        "@ID:\teng|Pitt|INV|||||Investigator|||",
        f"@Comment:\t{SYNTHETIC_MARK}",
        *(f"{turn} \x15{i * TURN_MS}_{(i + 1) * TURN_MS}\x15" for i, turn in enumerate(turns)),
        "@End",
    ]


def _table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_table(path, [header, *rows], separator=" ; ")
