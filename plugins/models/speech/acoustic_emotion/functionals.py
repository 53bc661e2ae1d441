"""Verkholyak 2021, section 7.2.1: functionals, normalisation, PCA and a classifier."""

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from harness import Examples, Inputs

from ...features.acoustic import functionals
from ...transfer.probes.head import Probe
from . import AcousticParams


class ReducedFunctionals(Probe[AcousticParams]):
    """A probe without its scaler, which would amplify the noise in the weakest components."""

    needs_validation = False

    def fit(self, train: Examples, validation: Examples) -> None:
        # Fitted apart from the head, as calibrating an SVM would repeat the PCA five times.
        table = self._functionals(train + validation)
        self.reduction = make_pipeline(self._scaler(), self._pca(table)).fit(table)
        super().fit(train, validation)

    def features(self, inputs: Inputs) -> np.ndarray:
        return self.reduction.transform(self._functionals(inputs))

    def classifier(self) -> BaseEstimator:
        return super().classifier()[-1]

    def regressor(self) -> BaseEstimator:
        return super().regressor()[-1]

    def _functionals(self, inputs: Inputs) -> np.ndarray:
        return functionals(inputs.audio, self.params.feature_set).astype(float)

    def _scaler(self) -> BaseEstimator | None:
        scalers = {"z_score": StandardScaler(), "min_max": MinMaxScaler(), "unscaled": None}
        return scalers[self.params.scaling]

    def _pca(self, table: np.ndarray) -> PCA | None:
        if self.params.components is None:
            return None
        # A large table gets a randomised solver. Its seed is fixed, to stay deterministic.
        return PCA(min(self.params.components, *table.shape), random_state=0)
