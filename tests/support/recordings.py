"""A toy task that has only audio."""

import numpy as np

import toys
from harness import Corpus, Sample, read_audio
from harness.io.audio import write_stand_in_audio

RATE = 8000


def sound(path, seed):
    """Noise, whose length also differs from seed to seed."""
    noise = np.random.default_rng(seed).normal(0, 0.1, 400 + seed)
    write_stand_in_audio(path, noise, RATE)
    return read_audio(path)


def samples(folder, names=None):
    names = names or [f"S{number:02}.wav" for number in range(18)]
    return [
        Sample({"audio": sound(folder / name, seed)}, toys.STATE.classes[seed % 2], origin=name)
        for seed, name in enumerate(names)
    ]


def task(of, language="de", name="toy"):
    corpus = Corpus(name=name, title="Toy", access="open", language=language)
    return toys.task(of, name=name, inputs=("audio",), auxiliary=(), corpus=corpus)
