"""Synthetic voices whose pitch and loudness show an activation of about -1, 0 or 1."""

import numpy as np

from harness import Examples, Target, read_audio, write_stand_in_audio

AROUSAL = Target(name="arousal", classes=("low", "medium", "high"))
RATE, SECONDS = 16_000, 0.3
# Three clusters, far from the thresholds: a second stage gains nothing by merely rescaling them.
SHOWN = np.add.outer([-1, 0, 1], np.linspace(-0.05, 0.05, 5)).ravel()
WEIGHT = 0.8  # of a voice, in points of the 1-5 scale


def voice(activation):
    time = np.arange(int(SECONDS * RATE)) / RATE
    pitch, loudness = 170 * 1.5**activation, 0.1 * 3**activation
    tone = sum(np.sin(2 * np.pi * pitch * harmonic * time) / harmonic for harmonic in (1, 2, 3))
    return loudness * tone + np.random.default_rng(0).normal(0, 0.002, len(time))


def write_clips(folder):
    """One clip for each of SHOWN."""
    for number, activation in enumerate(SHOWN):
        write_stand_in_audio(folder / f"{number}.wav", voice(activation), RATE)
    return [read_audio(folder / f"{number}.wav") for number in range(len(SHOWN))]


def write_source(folder, recordings=6):
    """Each recording goes through SHOWN in another order. Valence is the opposite of activation."""
    random, manifest = np.random.default_rng(0), ["audio,ratings"]
    for number in range(recordings):
        shown = random.permutation(SHOWN)
        write_stand_in_audio(folder / f"{number}.wav", np.hstack([*map(voice, shown)]), RATE)
        rows = [
            f"{SECONDS * (place + part):.2f},{value:.3f},{-value:.3f}"
            for place, value in enumerate(WEIGHT / 2 * shown)
            for part in (0.1, 1)  # a window that ends with a voice gets that voice's rating
        ]
        (folder / f"{number}.csv").write_text("\n".join(["time,activation,valence", *rows]))
        manifest.append(f"{number}.wav,{number}.csv")
    (folder / "manifest.csv").write_text("\n".join(manifest))
    return folder


def conversations(clips, count, seed, *, partner_matters, turns=40):
    """Two speakers take turns. A turn's rating is what its voice shows, plus something else.

    That is what the partner's last turn showed, or else a like number that no one hears.
    """
    random = np.random.default_rng(seed)
    chosen, unheard = random.integers(len(SHOWN), size=(2, count, turns))
    other = np.hstack([unheard[:, :1], chosen[:, :-1]]) if partner_matters else unheard
    ratings = 3 + WEIGHT * (SHOWN[chosen] + SHOWN[other]).ravel()
    places = [(f"{seed} {dialogue}", turn) for dialogue in range(count) for turn in range(turns)]
    columns = {
        "audio": [clips[number] for number in chosen.ravel()],
        "dialogue": [dialogue for dialogue, _ in places],
        "turn_order": [turn for _, turn in places],
        "speaker": [f"{dialogue} {turn % 2}" for dialogue, turn in places],
    }
    levels = np.digitize(ratings, [2.5, 3.5])
    ids = [str(place) for place in places]
    return Examples(ids, columns, levels, {"rating": ratings}, np.array(columns["dialogue"]))
