from typing import TypeVar

from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from harness import Inputs

from ...windowed import Windows
from ..window_estimator import WindowEstimatorModel
from . import BandParams
from .spectra import band_power, log_relative

B = TypeVar("B", bound=BandParams)

MAX_ITERATIONS = 2000


class BandPowerModel(WindowEstimatorModel[B]):
    def windows(self, inputs: Inputs) -> Windows:
        powers = self.layout.cached(band_power, inputs.eeg, **self.params.bands)
        return [log_relative(power) for power in powers]

    def classifier(self) -> Pipeline:
        c = self.params.c
        linear = LogisticRegression(C=c, class_weight="balanced", max_iter=MAX_ITERATIONS)
        return make_pipeline(StandardScaler(), linear)

    def regressor(self) -> Pipeline:
        return make_pipeline(StandardScaler(), Ridge(alpha=1 / self.params.c))
