from typing import TypeVar

from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from harness import EstimatorModel

from ...estimators import on_standardised_targets
from . import ProbeParams

P = TypeVar("P", bound=ProbeParams)


class Probe(EstimatorModel[P]):
    """A scaler and a linear model or an SVM. A subclass implements `features`."""

    def classifier(self) -> Pipeline:
        weights = "balanced" if self.params.balanced else None
        settings = {"C": self.params.c, "class_weight": weights}
        heads = {
            "linear": LogisticRegression(max_iter=2000, **settings),
            "linear_svm": SVC(kernel="linear", **settings),
            "rbf_svm": SVC(**settings),
        }
        return make_pipeline(StandardScaler(), heads[self.params.head])

    def regressor(self) -> Pipeline:
        heads = {
            "linear": Ridge(alpha=1 / self.params.c),
            "linear_svm": on_standardised_targets(SVR(kernel="linear", C=self.params.c)),
            "rbf_svm": on_standardised_targets(SVR(C=self.params.c)),
        }
        return make_pipeline(StandardScaler(), heads[self.params.head])
