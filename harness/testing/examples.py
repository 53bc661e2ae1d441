"""Synthetic samples for the checks. Every input varies in length and follows the class."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any
from uuid import uuid4

import numpy as np

from ..data.audio import Audio, read_audio, write_stand_in_audio
from ..data.dialogues import DIALOGUE_INPUTS
from ..data.eeg import Signal
from ..data.inputs import Examples
from ..data.turns import Turn
from ..digests import digest, digest_bytes
from ..settings import cache_dir
from ..specs.task import Target

LEVELS = 3
WORDS = (
    "happy friend laugh hope garden sunny trust holiday",
    "depressed lonely cry afraid tired pain hopeless night",
    "angry fight shout hate storm broken enemy money",
)
FILLER = "the a and then i we was it very today"
AUDIO_RATE, EEG_RATE, EEG_LENGTH = 16_000, 128, 1024
# Every six samples are two dialogues: (dialogue, turn, speaker, gender).
CAST = (
    ("long", 0, "a", "female"),
    ("long", 1, "b", "male"),
    ("long", 2, "b", "male"),
    ("long", 3, "a", "female"),
    ("short", 0, "c", ""),
    ("short", 1, "d", "female"),
)


def make_examples(
    numbers: Sequence[int], inputs: Sequence[str], target: Target, auxiliary: Mapping[str, Target]
) -> Examples:
    """The samples with these numbers. Neighbouring numbers differ in class."""

    def labels(of: Target) -> np.ndarray:
        levels = np.array(numbers) % (len(of.classes) or LEVELS)
        return levels if of.classes else 10.0 + 7 * levels

    ids = [digest(number) for number in numbers]
    levels = [number % (len(target.classes) or LEVELS) % LEVELS for number in numbers]
    return Examples(
        ids,
        {
            name: [_input(name, *pair) for pair in zip(numbers, levels, strict=True)]
            for name in inputs
        },
        labels(target),
        {name: labels(of) for name, of in auxiliary.items()},
        np.array(ids),
    )


def _input(name: str, number: int, level: int) -> Any:
    if name in DIALOGUE_INPUTS:
        return _place(number)[name]
    if name not in MAKERS:
        known = ", ".join([*MAKERS, *DIALOGUE_INPUTS])
        raise LookupError(f"The checks can make no input {name!r}, only {known}.")
    return MAKERS[name](np.random.default_rng(number), level)


def _place(number: int) -> dict[str, Any]:
    block, turn = divmod(number, len(CAST))
    dialogue, order, speaker, gender = CAST[turn]
    return {
        "dialogue": digest(block, dialogue),
        "turn_order": float(order),
        "speaker": digest(block, speaker),
        "gender": gender,
    }


def _text(random: np.random.Generator, level: int) -> str:
    words = random.choice(f"{WORDS[level]} {FILLER}".split(), 4 + 5 * level + random.integers(5))
    return " ".join([*words, *WORDS[level].split()[:1], "."])


def _spoken(random: np.random.Generator, level: int) -> str:
    return f"{'uh (..) um (...) ' * level}{_text(random, level)}"


def _turns(random: np.random.Generator, level: int) -> tuple[Turn, ...]:
    edges = np.linspace(0, random.uniform(0.4, 0.6), 3 + 2 * level).tolist()
    return tuple(Turn(edges[i], edges[i + 1], i % 2 == 1) for i in range(len(edges) - 1))


def _audio(random: np.random.Generator, level: int) -> Audio:
    time = (
        np.arange(int(random.uniform(0.6 + 0.4 * level, 1 + 0.4 * level) * AUDIO_RATE)) / AUDIO_RATE
    )
    pitch = random.uniform(110, 140) * (1 + level)
    voice = sum(np.sin(2 * np.pi * pitch * harmonic * time) / harmonic for harmonic in (1, 2, 3))
    speaking = np.sin(2 * np.pi * random.uniform(2, 3) * time) > 0.5 * level - 0.7
    sound = 0.2 * voice * speaking + random.normal(0, 0.001, len(time))
    path = cache_dir() / "checks" / f"{digest_bytes(sound.tobytes())}.wav"
    if not path.exists():
        draft = path.with_name(f"{uuid4().hex}.wav")  # another process may be checking too
        write_stand_in_audio(draft, sound, AUDIO_RATE)
        draft.replace(path)
    return read_audio(path)


def _eeg(random: np.random.Generator, level: int) -> Signal:
    time = np.arange(EEG_LENGTH - 100 * level - random.integers(100)) / EEG_RATE
    rhythms = (
        np.sin(2 * np.pi * (10, 4, 22)[level] * time) + level * np.sin(2 * np.pi * 50 * time) / 4
    )
    return Signal(40 * (1 + level) * rhythms + random.normal(0, 15, len(time)), EEG_RATE)


def _features(random: np.random.Generator, level: int) -> np.ndarray:
    return random.normal(level, 0.5, 6)


MAKERS: dict[str, Callable[[np.random.Generator, int], Any]] = {
    "text": _text,
    "spoken": _spoken,
    "turns": _turns,
    "audio": _audio,
    "eeg": _eeg,
    "features": _features,
}
