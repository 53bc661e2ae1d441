import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from harness import EstimatorModel, Inputs

from ...transfer.probes import ProbeParams
from ...transfer.probes.head import Probe
from . import ForestParams


class FeaturesProbe(Probe[ProbeParams]):
    def features(self, inputs: Inputs) -> np.ndarray:
        return inputs.features


class FeaturesForest(EstimatorModel[ForestParams]):
    """Standardises too, as scikit-learn's trees never split values less than 1e-7 apart."""

    def features(self, inputs: Inputs) -> np.ndarray:
        return inputs.features

    def classifier(self) -> Pipeline:
        return make_pipeline(StandardScaler(), RandomForestClassifier(self.params.trees))

    def regressor(self) -> Pipeline:
        return make_pipeline(StandardScaler(), RandomForestRegressor(self.params.trees))
