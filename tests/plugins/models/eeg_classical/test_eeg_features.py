import numpy as np
import pytest
from scipy import stats

from harness import BenchError, Signal
from harness_plugins.models.eeg.eeg_classical.params import WaveletClusters
from harness_plugins.models.eeg.eeg_classical.spectral import BANDS, band_statistics, log_spectrum
from harness_plugins.models.eeg.eeg_classical.statistics import STATISTICS, describe
from harness_plugins.models.eeg.eeg_classical.temporal import (
    empirical_modes,
    log_determinants,
    permutation_entropy,
)
from harness_plugins.models.eeg.eeg_classical.wavelets import (
    ClusterShares,
    relative_energy,
    wavelet_statistics,
)

# Its Haar approximation is (6, 8) / √2, and its details are (2, −6) / √2.
STEPS = Signal([4, 2, 1, 7], 100)


def sine(hertz, rate=200, seconds=10):
    return np.sin(2 * np.pi * hertz * np.arange(round(rate * seconds)) / rate)


def test_amplitude_statistics_by_hand():
    features = describe(
        np.array([[1.0, -1, 3, -7]]), ["magnitude", "peak", "energy", "deviation", "variance"]
    )
    assert np.exp(features) == pytest.approx([3, 7, 15, 14**0.5, 14])


def test_shape_statistics_match_scipy():
    values = np.random.default_rng(0).gamma(2, size=(3, 50))
    expected = [
        stats.skew(values, axis=1),
        stats.kurtosis(values, axis=1, fisher=False),
        stats.entropy(values**2, axis=1, base=50),
    ]
    assert describe(values, ["skewness", "kurtosis", "entropy"]) == pytest.approx(
        np.ravel(expected)
    )


def test_spectral_statistics_of_two_tones():
    # Four fifths of the power lie at 0.1 cycles a point, and one fifth at 0.3.
    tones = (2 * sine(20) + sine(60))[None]
    features = describe(tones, ["spectral_centroid", "spectral_spread", "spectral_skewness"])
    assert features == pytest.approx([0.14, 0.08, 1.5])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("points", [1, 20])
def test_a_flat_channel_has_finite_statistics(points):
    assert np.isfinite(describe(np.zeros((1, points)), list(STATISTICS))).all()


def test_the_log_spectrum_holds_a_tones_power_at_its_frequency():
    power = np.exp(log_spectrum(Signal(4 * sine(25), 200), points=200))  # bins of 1 Hz
    assert power.argmax() == 25
    assert power.sum() == pytest.approx(4**2 / 2)


@pytest.mark.parametrize("rate", [100, 173.61, 1000])
@pytest.mark.parametrize(("band", "hertz"), list(zip(BANDS, [2, 6, 10, 20, 40], strict=True)))
def test_a_rhythm_falls_in_its_band_at_any_rate(rate, band, hertz):
    signal = Signal(sine(hertz, rate), rate)
    energies = band_statistics(signal, 1, dict.fromkeys(BANDS, ("energy",)))
    assert list(BANDS)[energies.argmax()] == band


def test_the_alpha_bands_energy_is_its_mean_power_density():
    [energy] = band_statistics(Signal(4 * sine(10), 200), 1, {"alpha": ["energy"]})
    assert np.exp(energy) == pytest.approx(4**2 / 2 / 5)  # over the 5 Hz from 8 to 13


def test_bands_beyond_the_sampling_rate_are_left_out_or_refused():
    slow = Signal(sine(2, rate=14), 14)
    assert len(band_statistics(slow, 1, dict.fromkeys(BANDS, ("energy",)))) == 2
    with pytest.raises(BenchError, match=r"At 14 Hz.* alpha band"):
        band_statistics(slow, 1, {"alpha": ["energy"]})


def test_wavelet_statistics_by_hand():
    features = wavelet_statistics(STEPS, "haar", 1, ["energy", "variance"])
    assert np.exp(features) == pytest.approx([25, 0.5, 10, 8])


def test_relative_wavelet_energy_by_hand():
    assert relative_energy(STEPS, "haar", 1) == pytest.approx([50 / 70, 20 / 70])


def test_cluster_shares_use_the_training_signals_centres():
    settings = WaveletClusters(kind="wavelet_clusters", wavelet="haar", levels=1, clusters=2)
    cluster_shares = ClusterShares(settings, [STEPS], seed=0)
    # The pairs' sums, against centres 6 and 8, are 0, 6, 20 and 30.
    # Their differences, against −6 and 2, are −10, 0, 0 and 4.
    [features] = cluster_shares([Signal([-5, 5, 3, 3, 10, 10, 17, 13], 100)])
    assert features == pytest.approx([1 / 2, 1 / 2, 1 / 4, 3 / 4])


@pytest.mark.parametrize("unit", [1, 1e-6])
def test_empirical_modes_part_two_tones_in_any_unit(unit):
    fast, slow = sine(21, rate=500, seconds=4), 2 * sine(3, rate=500, seconds=4)
    modes = empirical_modes(unit * (fast + slow), modes=2, sifts=10) / unit
    # Sifting errs at the ends, and the error reaches further into a slower mode.
    assert modes[0, 400:-400] == pytest.approx(fast[400:-400], abs=0.01)
    assert modes[1, 400:-400] == pytest.approx(slow[400:-400], abs=0.2)


def test_a_trend_is_no_mode():
    assert not empirical_modes(np.arange(50.0), modes=3, sifts=10).any()


def test_determinants_by_hand():
    # |1·4 − 2·3| = 2 and |5·2 − 1·2| = 8. The last point fills no row.
    signal = Signal([1, 2, 3, 4, 5, 1, 2, 2, 9], 100)
    assert log_determinants(signal, [2]) == pytest.approx(np.log([2, 8]).mean() / 2)


def test_a_short_signals_rows_overlap():
    # |1·9 − 2·2| = 5
    assert log_determinants(Signal([1, 2, 9], 100), [2]) == pytest.approx(np.log(5) / 2)


def test_permutation_entropy_of_bandt_and_pompes_example():
    entropies = permutation_entropy(Signal([4, 7, 9, 10, 6, 11, 3], 100), [2, 3])
    assert entropies * np.log2([2, 6]) == pytest.approx([0.918, 1.522], abs=1e-3)
