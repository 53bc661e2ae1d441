"""The model with covariances. Separate from model.py, as pyRiemann loads torch."""

import numpy as np
from pyriemann.geometry.mean import mean_riemann
from pyriemann.geometry.tangentspace import tangent_space

from harness import Examples, Inputs

from ...windowed import Windows
from . import RiemannParams
from .model import BandPowerModel
from .spectra import FLOOR, band_covariance, log_relative

# Beside a flat channel some features are mere rounding errors, which standardising would magnify.
DECIMALS = 10


class RiemannModel(BandPowerModel[RiemannParams]):
    def prepare(self, train: Examples) -> None:
        means = np.stack([each.mean(axis=0) for each in self.cached(band_covariance, train)])
        self.centres = np.stack([mean_riemann(band) for band in self._shrunk(means).swapaxes(0, 1)])

    def windows(self, inputs: Inputs) -> Windows:
        return [self._features(each) for each in self.cached(band_covariance, inputs)]

    def _features(self, covariances: np.ndarray) -> np.ndarray:
        """From (windows, bands, channels, channels)."""
        by_band = zip(self._shrunk(covariances).swapaxes(0, 1), self.centres, strict=True)
        tangents = [tangent_space(band, centre).round(DECIMALS) for band, centre in by_band]
        return np.hstack([log_relative(np.linalg.diagonal(covariances)), *tangents])

    def _shrunk(self, covariances: np.ndarray) -> np.ndarray:
        shrinkage, identity = self.params.shrinkage, np.eye(covariances.shape[-1])
        power = np.linalg.diagonal(covariances).mean(axis=-1)[..., None, None] + FLOOR
        return (1 - shrinkage) * covariances + shrinkage * power * identity
