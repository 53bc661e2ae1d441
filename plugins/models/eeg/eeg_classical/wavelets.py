"""Features from the discrete wavelet transform."""

from collections.abc import Sequence

import numpy as np
import pywt
from sklearn.cluster import KMeans

from harness import Signal

from ...features.eeg_spectra import shares
from .params import Statistic, WaveletClusters
from .statistics import describe

MAX_CLUSTERED = 100_000  # coefficients of one sub-band; more would hardly move its centres


def sub_bands(signal: Signal, wavelet: str, levels: int) -> list[np.ndarray]:
    """The approximation, then the details from coarse to fine: each (channels, coefficients)."""
    return pywt.wavedec(signal.values.copy(), wavelet, level=levels)  # it must be writable


def wavelet_statistics(
    signal: Signal, wavelet: str, levels: int, statistics: Sequence[Statistic]
) -> np.ndarray:
    bands = sub_bands(signal, wavelet, levels)
    return np.concatenate([describe(band, statistics) for band in bands])


def relative_energy(signal: Signal, wavelet: str, levels: int) -> np.ndarray:
    energies = [(band**2).sum(axis=1) for band in sub_bands(signal, wavelet, levels)]
    return shares(np.stack(energies, axis=1)).ravel()


class ClusterShares:
    """The share of a sub-band's coefficients that falls in each of its k-means clusters."""

    def __init__(self, settings: WaveletClusters, train: Sequence[Signal], seed: int) -> None:
        self.settings, self.seed = settings, seed
        by_band = zip(*map(self._sub_bands, train), strict=True)
        self.centres = [self._centres(np.concatenate(band, axis=None)) for band in by_band]

    def __call__(self, signals: Sequence[Signal]) -> np.ndarray:
        return np.stack([self._shares(signal) for signal in signals])

    def _sub_bands(self, signal: Signal) -> list[np.ndarray]:
        return sub_bands(signal, self.settings.wavelet, self.settings.levels)

    def _centres(self, coefficients: np.ndarray) -> np.ndarray:
        drawn = np.random.default_rng(self.seed).permutation(coefficients)[:MAX_CLUSTERED]
        k_means = KMeans(min(self.settings.clusters, len(drawn)), random_state=self.seed)
        return np.sort(k_means.fit(drawn[:, None]).cluster_centers_[:, 0])

    def _shares(self, signal: Signal) -> np.ndarray:
        features = []
        for band, centres in zip(self._sub_bands(signal), self.centres, strict=True):
            nearest = np.abs(band[..., None] - centres).argmin(axis=-1)
            features.append(np.eye(len(centres))[nearest].mean(axis=1))
        return np.concatenate(features, axis=None)
