"""The model with covariances. Separate from model.py, as pyRiemann loads torch."""

import numpy as np
from pyriemann.geometry.mean import mean_riemann
from pyriemann.geometry.tangentspace import tangent_space

from harness import Examples, Inputs

from ...windowed import Windows
from . import CovarianceParams
from .model import BandPowerModel
from .spectra import DECIMALS, band_covariance, log_relative, shrunk


class RiemannModel(BandPowerModel[CovarianceParams]):
    def training_windows(self, examples: Examples) -> Examples:
        means = np.stack([each.mean(axis=0) for each in self._covariances(examples)])
        by_band = shrunk(means, self.params.shrinkage).swapaxes(0, 1)
        self.centres = np.stack([mean_riemann(band) for band in by_band])
        return super().training_windows(examples)

    def windows(self, inputs: Inputs) -> Windows:
        return [self._features(each) for each in self._covariances(inputs)]

    def _covariances(self, inputs: Inputs) -> Windows:
        return self.layout.cached(band_covariance, inputs.eeg, **self.params.bands)

    def _features(self, covariances: np.ndarray) -> np.ndarray:
        """From (windows, bands, channels, channels)."""
        bands = shrunk(covariances, self.params.shrinkage).swapaxes(0, 1)
        by_band = zip(bands, self.centres, strict=True)
        tangents = [tangent_space(band, centre).round(DECIMALS) for band, centre in by_band]
        return np.hstack([log_relative(np.linalg.diagonal(covariances)), *tangents])
