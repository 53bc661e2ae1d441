"""One vector a recording: each channel's spectrum, and the channels' coherence in each band."""

import numpy as np
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler

from harness import EstimatorModel, Examples, Inputs

from ...features.raw_eeg import Layout
from . import CovarianceParams
from .spectra import spectrum_and_coherence


class CoherenceModel(EstimatorModel[CovarianceParams]):
    needs_validation = False

    def fit(self, train: Examples, validation: Examples) -> None:
        self.layout = Layout((train + validation).eeg, self.params)
        super().fit(train, validation)

    def features(self, inputs: Inputs) -> np.ndarray:
        options = {**self.params.bands, "shrinkage": self.params.shrinkage}
        return np.stack(self.layout.cached(spectrum_and_coherence, inputs.eeg, **options))

    def classifier(self) -> Pipeline:
        return _on_unit_vectors(RidgeClassifier(1 / self.params.c, class_weight="balanced"))

    def regressor(self) -> Pipeline:
        return _on_unit_vectors(Ridge(1 / self.params.c))


def _on_unit_vectors(ridge: Ridge | RidgeClassifier) -> Pipeline:
    """So that one penalty suits any number of channels, and no recording outweighs the rest."""
    return make_pipeline(StandardScaler(), Normalizer(), ridge)
