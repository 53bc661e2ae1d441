import numpy as np
import pytest

from harness import Signal
from harness_plugins.models.eeg.eeg_classical.scattering import HIGHEST, log_scattering

TIME = np.arange(4096)
CARRIER = np.sin(2 * np.pi * HIGHEST / 2 * TIME)  # at the second wavelet of three


def scatter(*channels):
    return np.exp(log_scattering(Signal(np.stack(channels), 100), octaves=3, per_octave=1))


def test_a_steady_rhythm_shows_in_the_first_order_alone():
    features = scatter(6 * CARRIER)
    assert features[1] == pytest.approx(3, rel=0.01)  # half its amplitude lies above 0 Hz
    assert features[:3].argmax() == 1
    assert features[3:].max() < 0.02


def test_the_second_order_finds_the_pace_of_bursts():
    bursts = CARRIER * (1 + np.sin(2 * np.pi * HIGHEST / 8 * TIME))
    # Three bands, then the first one's three paces, the second's two and the third's one.
    fast, slow = scatter(bursts)[6:8]
    assert slow > 0.3 > fast


def test_the_unit_and_an_offset_move_only_the_first_order():
    noise = np.random.default_rng(0).normal(size=1001)
    plain, other = scatter(noise), scatter(1e-6 * noise + 5e-3)
    assert other[:3] == pytest.approx(1e-6 * plain[:3])
    assert other[3:] == pytest.approx(plain[3:])


@pytest.mark.parametrize(
    "values", [[np.zeros(100), np.arange(100)], [[1, 2]]], ids=["flat", "short"]
)
def test_any_signal_gives_as_many_finite_features(values):
    features = log_scattering(Signal(values, 100), octaves=3, per_octave=1)
    assert features.shape == (9 * len(values),)
    assert np.isfinite(features).all()
