"""Models that learn from windows and predict recordings."""

import numpy as np
import pytest
from scipy.linalg import logm
from sklearn.metrics import balanced_accuracy_score

from harness import BenchError, Examples, Inputs, Signal
from harness.registry import installed
from harness.testing import Trial
from harness_plugins.models.eeg.eeg_bands.spectra import (
    band_covariance,
    band_power,
    log_relative,
    spectrum_and_coherence,
)
from harness_plugins.models.windowed import labelled_windows, pooled

RATE = 100
BANDS = {"steps": {"rate": RATE}, "seconds": 4, "edges": (0.5, 4, 8, 13, 30, 45)}


def examples(targets, **columns):
    ids = [str(number) for number in range(len(targets))]
    return Examples(ids, columns, np.array(targets), {}, np.array(ids))


def tone(hz, seconds=8):
    return np.sin(2 * np.pi * hz * np.arange(seconds * RATE) / RATE)


def test_every_recording_gives_as_many_windows_as_the_median_one():
    cut = labelled_windows(examples([0, 1, 0]), [np.arange(400), np.arange(4), np.arange(2)])
    assert cut["window"] == [50, 150, 250, 350, 0, 1, 2, 3, 0, 0, 1, 1]
    assert cut.targets.tolist() == [0] * 4 + [1] * 4 + [0] * 4
    assert "".join(cut.groups) == "000011112222"


def test_log_probabilities_and_numbers_are_averaged():
    def pool(*recordings):
        inputs = Inputs("ab", {})
        return pooled(lambda cut: np.array(cut["window"]), inputs, [*map(np.array, recordings)])

    probabilities = pool([[0.9, 0.1], [0.5, 0.5]], [[0.0, 1.0]])
    assert probabilities == pytest.approx(np.array([[0.75, 0.25], [0, 1]]))
    assert pool([1, 2, 6], [5]).tolist() == [3, 5]


def test_power_and_covariance_lie_in_a_tones_band():
    mixed = 4000 + tone(6) + 2 * tone(20)
    signal = Signal([mixed, -tone(20), np.full(len(mixed), 0.1)], RATE)
    shares = np.exp(log_relative(band_power(signal, **BANDS))).reshape(2, 3, 5)
    expected = np.array([[0, 0.2, 0, 0.8, 0], [0, 0, 0, 1, 0], [0.2] * 5])
    assert shares[0] == pytest.approx(expected, abs=1e-6)
    beta = band_covariance(signal, **BANDS)[0, 3]
    assert beta / beta[1, 1] == pytest.approx(np.array([[4, -2, 0], [-2, 1, 0], [0, 0, 0]]))


def test_coherence_is_the_matrix_logarithm_of_the_correlation_and_ignores_the_gain():
    own, shared = np.random.default_rng(0).normal(size=(2, 400 * RATE))
    values = np.array([shared, 5 * (0.6 * shared + 0.8 * own)])
    features = spectrum_and_coherence(Signal(values, RATE), shrinkage=1e-9, **BANDS)
    expected = logm([[1, 0.6], [0.6, 1]])[np.triu_indices(2)]
    assert features[-3:] == pytest.approx(expected, abs=0.02)
    in_volts = spectrum_and_coherence(Signal(values * 1e-6, RATE), shrinkage=1e-9, **BANDS)
    assert in_volts == pytest.approx(features, abs=1e-8)


def test_bands_beyond_the_rate_or_the_passband_are_left_out():
    def bands(**steps):
        return band_power(Signal(tone(6), RATE), **BANDS | {"steps": steps}).shape[1]

    assert [bands(rate=50), bands(rate=RATE, highpass=4, lowpass=30)] == [4, 3]
    with pytest.raises(BenchError, match="fewer than two bands"):
        bands(rate=6)


def person(random, ill):
    """Each has a mixture of their own, which gives them away in any of their windows."""
    sources = random.normal(size=(3, 12 * RATE))
    sources[0] += tone(6 if ill else 10, seconds=12) + random.uniform(0, 2) * tone(20, seconds=12)
    return Signal((1 + random.normal(0, 0.3, (3, 3))) @ sources, RATE)


@pytest.mark.parametrize("name", ["bandpower_logreg", "riemann_logreg"])
def test_new_people_are_recognised_but_not_with_shuffled_labels(name):
    """Under an average reference, which makes every covariance singular."""
    trial, random = Trial(installed().models[name], reference="average"), np.random.default_rng(0)
    labels = np.arange(80) % 2
    signals = [person(random, ill) for ill in labels]

    def uar(targets):
        people, model = examples(targets, eeg=signals), trial.new_model()
        model.fit(people.take(range(40)), people.take([]))
        predictions = trial.predict(people.take(range(40, 80)).inputs, model)
        return balanced_accuracy_score(targets[40:], predictions.argmax(axis=1))

    assert uar(labels) > 0.9
    shuffled = [uar(random.permutation(labels)) for _ in range(5)]
    assert np.mean(shuffled) == pytest.approx(0.5, abs=0.1)
