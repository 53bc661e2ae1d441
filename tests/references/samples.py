"""The synthetic samples behind the references. Changing them invalidates every reference.

They are more irregular than the conformance suite's: classes are unbalanced and overlap, speakers
have several samples, and recordings differ in rate, channels and length.
"""

from functools import cache

import numpy as np
import soundfile

from harness import (
    Examples,
    Signal,
    Target,
    Turn,
    draw_faces,
    read_audio,
    read_video,
    write_stand_in_video,
)

TARGETS = {
    "two classes": Target(name="state", classes=("well", "ill"), positive="ill"),
    "arousal": Target(name="arousal", classes=("low", "medium", "high")),
    "valence": Target(name="valence", classes=("positive", "negative", "neutral")),
    "emotion": Target(name="emotion", classes=("joy", "sadness", "anger")),
    "number": Target(name="score"),
}
TRAIN, VALIDATION, TEST = range(18), range(18, 24), range(24, 30)
LEVELS = (0, 1, 0, 2, 0, 1, 1, 0, 2)

ENGLISH = (
    "happy friends laughed hope garden sunny trust beautiful holidays good",
    "depressed lonely crying afraid tired pain hopeless night bad sad",
    "angry fighting shouted hate storm broken enemy money terrible well-known",
)
FILLERS = "the a and I we was not very today didn’t never because"
GERMAN = ("froh.", "einsam.", "Haus.")  # all that the tiny translator knows
OTHER_LANGUAGES = {
    "it": "l'acqua della casa è fredda ma non troppo",
    "ru": "кошки не спали в доме",
}
# Every six samples are two dialogues: (dialogue, turn, speaker, gender).
CAST = (
    ("long", 3, "a", "female"),
    ("long", 1, "b", "male"),
    ("long", 2, "b", "male"),
    ("long", 0, "a", "female"),
    ("short", 0, "c", ""),
    ("short", 1, "d", "female"),
)
LONG_SECONDS = 31  # more than one window of any speech encoder


def examples(numbers, inputs, target, auxiliary, style, folder):
    """`style` is a language, or "long" for English with one long recording."""
    samples = [_sample(number, style, folder) for number in numbers]
    levels = np.array([sample["level"] for sample in samples])
    numbers = np.array(numbers)

    def labels(of, shift=0):
        if of.classes:
            return (levels + shift) % len(of.classes)
        return 1.5 + levels + numbers % 5 / 4

    def partly_unknown(of):
        return np.where(numbers % 7 == 3, -1 if of.classes else np.nan, labels(of, numbers // 9))

    return Examples(
        [str(number) for number in numbers],
        {name: [sample[name] for sample in samples] for name in inputs},
        labels(target),
        {name: partly_unknown(of) for name, of in auxiliary.items()},
        np.array([sample["speaker"] for sample in samples]),
    )


def auxiliary_target(name):
    return TARGETS["number" if name == "rating" else "arousal"]


@cache
def _sample(number, style, folder):
    level = LEVELS[number % len(LEVELS)]
    block, turn = divmod(number, len(CAST))
    dialogue, order, speaker, gender = CAST[turn]
    random = np.random.default_rng(number)
    strength = level + random.uniform(-0.7, 0.7)
    edges = np.sort(random.uniform(0, 1, 3 + 2 * level)).tolist()
    text = _text(np.random.default_rng(number), level, style)
    seconds = LONG_SECONDS if style == "long" and number == TRAIN[0] else None
    return {
        "level": level,
        "text": text,
        "spoken": f"{'uh (..) the (1.5) ' * level}{text.split()[0]} {text}",
        "turns": tuple(Turn(edges[i], edges[i + 1], i % 2 == 1) for i in range(len(edges) - 1)),
        "audio": recording(folder, number, strength, seconds),
        "video": _video(folder, number, round(strength) % 3),
        "eeg": _eeg(random, strength, rate=256 if number % 5 == 1 else 128),
        "features": random.normal(strength, 1, 6),
        "dialogue": f"{block} {dialogue}",
        "turn_order": float(order),
        "speaker": f"{block} {speaker}",
        "gender": gender,
        "demographics": {"gender": gender, "age": 60 + 5 * strength},
        "recording": {"format": ["WAV", "FLAC"][number % 2], "duration": 2 + strength},
    }


def _text(random, level, language):
    if language == "de":
        return " ".join([GERMAN[level], *random.choice(GERMAN, 1 + random.integers(3))])
    other = OTHER_LANGUAGES.get(language, FILLERS)
    words = f"{ENGLISH[level]} {ENGLISH[random.integers(3)]} {other}".split()
    sentences = [
        " ".join(random.choice(words, 3 + random.integers(6))) + random.choice([".", "!", "?", ","])
        for _ in range(1 + level + random.integers(2))
    ]
    return " ".join(sentence[0].upper() + sentence[1:] for sentence in sentences)


@cache
def recording(folder, number, strength, seconds=None):
    """A voiced sound with pauses. Number 4 is very short, and number 5 is clipped."""
    random = np.random.default_rng(number)
    rate = (16_000, 16_000, 22_050)[number % 3]
    seconds = seconds or (0.06 if number == 4 else random.uniform(0.5, 0.9))
    time = np.arange(int(seconds * rate)) / rate
    phase = 2 * np.pi * (170 + 50 * strength) * (time + 0.002 * np.sin(20 * time))
    voice = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 6))
    voiced = np.sin(2 * np.pi * random.uniform(2, 3) * time) > 0.3 * strength - 0.6
    sound = (0.9 if number == 5 else 0.2) * voice * voiced
    channels = sound[:, None] + random.normal(0, 0.005, (len(time), 1 + number % 2))
    path = folder / f"{number}-{seconds:.2f}.wav"
    soundfile.write(path, channels.clip(-1, 1), rate, "PCM_16")
    return read_audio(path)


@cache
def _video(folder, number, expression):
    """Every fourth starts without a face, and the last has none at all."""
    frames = draw_faces(np.random.default_rng(number), expression, 3 + number % 4)
    for hidden in range(len(frames) if number == TEST[-1] else number % 4 == 0):
        frames[hidden][:] = 90
    write_stand_in_video(path := folder / f"{number}.mp4", frames, rate=4)
    return read_video(path)


def _eeg(random, strength, rate):
    time = np.arange(int(random.uniform(5.6, 7) * rate)) / rate
    rhythm = np.sin(2 * np.pi * (10 + 4 * strength) * time)
    mains = strength * np.sin(2 * np.pi * 50 * time) / 4
    noise = random.normal(0, 15, (2, len(time)))
    return Signal(noise + [[40], [20]] * (rhythm + mains) + [[0], [30]], rate)
