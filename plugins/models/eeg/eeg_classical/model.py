"""Features, standardised, perhaps through PCA, under an estimator."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn import ensemble
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from harness import EstimatorModel, Examples, Inputs, Params, Signal, cached_features

from ...estimators import on_standardised_targets
from ...features.raw_eeg import Layout, live_windows
from . import params as kinds
from .bursts import spectrum_and_bursts
from .scattering import log_scattering
from .spectral import band_statistics, log_spectrum
from .temporal import log_determinants, mode_statistics, permutation_entropy
from .wavelets import ClusterShares, relative_energy, wavelet_statistics

# By kind, the features that need no fitting. Their settings are the function's arguments.
FEATURES: dict[str, Callable[..., np.ndarray]] = {
    "spectrum": log_spectrum,
    "spectrum_and_bursts": spectrum_and_bursts,
    "scattering": log_scattering,
    "band_statistics": band_statistics,
    "wavelet_statistics": wavelet_statistics,
    "wavelet_energy": relative_energy,
    "mode_statistics": mode_statistics,
    "determinants": log_determinants,
    "permutation_entropy": permutation_entropy,
}


class Estimator(NamedTuple):
    classifier: type[BaseEstimator]
    regressor: type[BaseEstimator]
    settings: Callable[[Any], dict[str, Any]]


ESTIMATORS: dict[type[Params], Estimator] = {
    kinds.SvmParams: Estimator(SVC, SVR, lambda params: {"C": params.c}),
    kinds.ForestParams: Estimator(
        ensemble.RandomForestClassifier,
        ensemble.RandomForestRegressor,
        lambda params: {"n_estimators": params.trees},
    ),
    kinds.BoostingParams: Estimator(
        ensemble.GradientBoostingClassifier,
        ensemble.GradientBoostingRegressor,
        lambda params: {"n_estimators": params.trees},
    ),
    kinds.MlpParams: Estimator(
        MLPClassifier,
        MLPRegressor,
        lambda params: {
            "hidden_layer_sizes": (params.hidden,),
            "activation": "tanh",
            "solver": "lbfgs",
            "alpha": params.penalty,
            "max_iter": params.iterations,
        },
    ),
}


class ClassicalModel(EstimatorModel[kinds.ClassicalParams]):
    extract: Callable[[Sequence[Signal]], np.ndarray]

    @property
    def needs_validation(self) -> bool:
        return isinstance(self.params, kinds.TreesParams) and bool(self.params.grid)

    def fit(self, train: Examples, validation: Examples) -> None:
        signals, settings = (train + validation).eeg, self.params.features
        self.layout = Layout(signals, self.params)
        self.split = np.split(np.arange(len(signals)), [len(train)])
        if isinstance(settings, kinds.WaveletClusters):
            self.extract = ClusterShares(settings, self.layout(signals), self.context.seed)
        else:
            self.extract = partial(_cached, settings)
        # The cap on an MLP's iterations is part of its recipe.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            super().fit(train, validation)

    def features(self, inputs: Inputs) -> np.ndarray:
        """With windows, a recording's features are the mean of its windows'."""
        signals, seconds = self.layout(inputs.eeg), self.params.window_seconds
        if seconds is None:
            return self.extract(signals)
        cut = ([Signal(each, s.rate) for each in live_windows(s, seconds)] for s in signals)
        return np.stack([self.extract(windows).mean(axis=0) for windows in cut])

    def classifier(self) -> BaseEstimator:
        return self._pipeline(ESTIMATORS[type(self.params)].classifier, "accuracy")

    def regressor(self) -> BaseEstimator:
        pipeline = self._pipeline(ESTIMATORS[type(self.params)].regressor, "neg_mean_squared_error")
        return on_standardised_targets(pipeline)

    def _pipeline(self, estimator: type[BaseEstimator], score: str) -> BaseEstimator:
        params = self.params
        pipeline = Pipeline(
            [
                ("scale", StandardScaler()),
                ("reduce", PCA(params.pca, svd_solver="full") if params.pca else "passthrough"),
                ("estimate", estimator(**ESTIMATORS[type(params)].settings(params))),
            ]
        )
        if not (isinstance(params, kinds.TreesParams) and params.grid):
            return pipeline
        grid = {f"estimate__{name}": values for name, values in params.grid.items()}
        return GridSearchCV(pipeline, grid, scoring=score, cv=[self.split], error_score="raise")


def _cached(settings: Params, signals: Sequence[Signal]) -> np.ndarray:
    options = settings.model_dump()
    return np.stack(cached_features(FEATURES[options.pop("kind")], signals, **options))
