import numpy as np

from harness import BenchError, Inputs, Signal, cached_features

from ...features.eeg_spectra import welch_power
from ...transfer.probes.head import Probe
from . import MainsParams

WINDOW_SECONDS = 1.5  # in time, not points, so that the band is as sharp at any sampling rate
POWER_FLOOR = 1e-30  # keeps a flat channel finite


class MainsBand(Probe[MainsParams]):
    def features(self, inputs: Inputs) -> np.ndarray:
        band = {"low": self.params.low, "high": self.params.high}
        return np.stack(cached_features(log_band, inputs.eeg, **band))


def log_band(signal: Signal, low: float, high: float) -> np.ndarray:
    """Each channel's log Welch spectrum between `low` and `high` Hz."""
    frequencies, power = welch_power(signal, round(WINDOW_SECONDS * signal.rate))
    inside = (low <= frequencies) & (frequencies <= high)
    if not inside.any():
        raise BenchError(f"EEG at {signal.rate:g} Hz has no frequency from {low:g} to {high:g} Hz.")
    return np.log(power[:, inside] + POWER_FLOOR).ravel()
