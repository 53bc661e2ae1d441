"""Time-domain features."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import stats

from harness import Signal

from .params import Statistic
from .statistics import describe, log


def mode_statistics(
    signal: Signal, modes: int, sifts: int, statistics: Sequence[Statistic]
) -> np.ndarray:
    by_mode = np.stack([empirical_modes(channel, modes, sifts) for channel in signal.values], 1)
    return np.concatenate([describe(mode, statistics) for mode in by_mode])


def empirical_modes(channel: np.ndarray, modes: int, sifts: int) -> np.ndarray:
    """The first intrinsic mode functions, (modes, time). Those that it lacks are 0."""
    from PyEMD import EMD  # only here, as it imports matplotlib

    found = np.zeros((modes, len(channel)))
    if np.ptp(channel):
        emd, deviation = EMD(FIXE=sifts), channel.std()
        emd(channel / deviation, max_imf=modes)  # its thresholds are absolute
        functions, _ = emd.get_imfs_and_residue()
        found[: len(functions)] = functions * deviation
    return found


def log_determinants(signal: Signal, orders: Sequence[int]) -> np.ndarray:
    """For each order n, the mean log |det| / n of the signal written out in n × n matrices."""
    features = []
    for order in orders:
        # |det| is the product of the singular values, whose logarithms cannot overflow.
        singular_values = np.linalg.svdvals(_matrices(signal.values, order))
        features.append(log(singular_values).mean(axis=(1, 2)))
    return np.concatenate(features)


def _matrices(values: np.ndarray, order: int) -> np.ndarray:
    """(channels, matrices, order, order), row by row. Rows overlap if there are too few for one."""
    runs = _runs(values, order, at_least=order)
    rows = runs[:, :: min(order, (runs.shape[1] - 1) // (order - 1))]
    return rows[:, : rows.shape[1] // order * order].reshape(len(values), -1, order, order)


def permutation_entropy(signal: Signal, orders: Sequence[int]) -> np.ndarray:
    """Bandt and Pompe 2002, from 0 to 1. Of equal points, the earlier counts as the lower."""
    features = []
    for order in orders:
        patterns = _runs(signal.values, order).argsort(kind="stable") @ order ** np.arange(order)
        for channel in patterns:
            counts = np.unique_counts(channel).counts
            features.append(stats.entropy(counts, base=math.factorial(order)))
    return np.array(features)


def _runs(values: np.ndarray, length: int, at_least: int = 1) -> np.ndarray:
    """Every run of successive points, (channels, runs, length), mirroring the end if need be."""
    missing = max(0, length + at_least - 1 - values.shape[1])
    return sliding_window_view(np.pad(values, ((0, 0), (0, missing)), "symmetric"), length, axis=1)
