from dataclasses import replace

import numpy as np
import pytest

from harness import Signal, get_model
from harness.testing import Trial
from harness_plugins.models.eeg.eeg_classical.bursts import spectrum_and_bursts

RATE, POINTS = 100, 64
TIME = np.arange(12 * RATE) / RATE
SPECTRUM = {"kind": "spectrum", "points": POINTS}


def bursts(values):
    return spectrum_and_bursts(Signal(values, RATE), POINTS, octaves=8)[POINTS // 2 + 1 :]


def test_a_steady_tone_has_a_flat_envelope_and_a_sines_kurtosis():
    variation, _, waves = np.split(bursts(np.sin(2 * np.pi * 10 * TIME)), [8, 16])
    assert np.exp(variation[2]) < 1e-6  # the octave at 10 Hz
    assert np.exp(waves[:2]) == pytest.approx(1.5, abs=0.01)
    assert waves[2:] == pytest.approx(0, abs=0.01)


def test_bursts_tell_spikes_from_noise_of_the_same_spectrum_at_any_gain():
    random = np.random.default_rng(0)
    spikes = (random.random(len(TIME)) < 0.02) * 1.0
    phases = np.exp(2j * np.pi * random.random(len(TIME) // 2 + 1))
    noise = np.fft.irfft(np.fft.rfft(spikes) * phases)
    assert (bursts(spikes)[[0, 1, 8, 9, 16, 17]] > bursts(noise)[[0, 1, 8, 9, 16, 17]] + 0.3).all()
    assert bursts(-1e-6 * spikes) == pytest.approx(bursts(spikes))


def test_with_augmented_copies_it_learns_the_rhythm_and_not_the_gain():
    """At home the ill are also louder. Elsewhere they are quieter."""

    def recorded(trial, numbers, gains):
        examples = trial.examples(numbers)
        ill = examples.targets[:, None]
        noise = np.random.default_rng(numbers[0]).normal(size=(len(examples), len(TIME)))
        values = np.take(gains, ill) * (noise + ill * np.sin(2 * np.pi * 3 * TIME))
        return replace(examples, columns={"eeg": [Signal(each, RATE) for each in values]})

    def accuracy(copies):
        trial = Trial(get_model("augmented_svm"), augmented_copies=copies, features=SPECTRUM)
        model, elsewhere = trial.new_model(), recorded(trial, range(40, 50), (3, 1))
        model.fit(recorded(trial, range(20), (1, 3)), recorded(trial, range(20, 24), (1, 3)))
        return (model.predict(elsewhere.inputs).argmax(axis=1) == elsewhere.targets).mean()

    assert accuracy(copies=0) < 0.5 < 0.9 <= accuracy(copies=2)
