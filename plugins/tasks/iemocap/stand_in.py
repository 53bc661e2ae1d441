"""A stand-in for IEMOCAP: five sessions of two dialogues, in which a turn's mood is answered."""

from itertools import product
from pathlib import Path

import numpy as np

from harness import SYNTHETIC_MARK

from ..planting import apparent_class, sentence, write_lines, write_voice

# An emotion's code, valence and activation. Each level of both occurs at least twice.
MOODS = (
    ("ang", 1, 5),
    ("hap", 5, 3),
    ("exc", 4, 4),
    ("neu", 3, 3),
    ("sad", 2, 1),
    ("fru", 2, 3),
    ("xxx", 3, 2),
)


def write(folder: Path) -> None:
    random = np.random.default_rng(0)
    for session, (marked, scene) in product(range(1, 6), [("F", "impro91"), ("M", "script91_1")]):
        root = folder / "IEMOCAP_full_release" / f"Session{session}"
        _write_dialogue(root, f"Ses{session:02}{marked}_{scene}", random)


def _write_dialogue(root: Path, dialogue: str, random: np.random.Generator) -> None:
    evaluations: dict[str, list[str]] = {"F": [], "M": []}
    transcript, start = [], 1.0
    for number, mood in enumerate(random.permutation(len(MOODS))):
        code, valence, activation = MOODS[mood]
        for sex in random.permutation(["F", "M"]):  # so an actor may speak twice in a row
            turn, end = f"{dialogue}_{sex}{number:03}", start + random.uniform(0.5, 0.8)
            heard, read = (apparent_class(random, mood, len(MOODS)) for _ in range(2))
            write_voice(root / f"sentences/wav/{dialogue}/{turn}.wav", random, heard, end - start)
            words = " ".join(sentence(random, read)).capitalize()
            transcript.append(f"{turn} [{start:08.4f}-{end:08.4f}]: {words}.")
            means = f"[{valence:.4f}, {activation:.4f}, 3.0000]"
            evaluations[sex] += [
                f"[{start:.4f} - {end:.4f}]\t{turn}\t{code}\t{means}",
                "C-E1:\tOther;\t()",
                *(
                    f"A-{rater}:\tval {valence}; act {activation}; dom  3;\t({SYNTHETIC_MARK})"
                    for rater in ("E3", "E4", f"{sex}1")
                ),
                "",
            ]
            start = end + 0.2
    transcript[3:3] = ["M: Mmhmm.", f"{dialogue}_FXX0 [002.0000-002.5000]: [LAUGHTER]"]
    header = "% [START_TIME - END_TIME] TURN_NAME EMOTION [V, A, D]"
    evaluated = root / "dialog/EmoEvaluation"
    write_lines(evaluated / f"{dialogue}.txt", [header, "", *evaluations["F"], *evaluations["M"]])
    write_lines(evaluated / f"Attribute/{dialogue}_e3_atr.txt", [f"{turn} :act 1; :val 1; :dom 1;"])
    write_lines(root / f"dialog/transcriptions/{dialogue}.txt", transcript)
    write_lines(root / f"sentences/wav/{dialogue}/{turn}.pk", [SYNTHETIC_MARK])
