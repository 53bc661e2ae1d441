from typing import Any

from sklearn.feature_extraction import DictVectorizer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from harness import EstimatorModel, Inputs, Params

from ...transfer.probes import ProbeParams
from ...transfer.probes.head import Probe

# A tree, as a study's batches are ranges of dates or single rates, in no linear order.
TREE = {"max_depth": 4, "min_samples_leaf": 3, "random_state": 0}


class Demographics(Probe[ProbeParams]):
    def features(self, inputs: Inputs) -> Any:
        return inputs["demographics"]

    def classifier(self) -> Pipeline:
        return _on_facts(super().classifier())

    def regressor(self) -> Pipeline:
        return _on_facts(super().regressor())


class Recording(EstimatorModel[Params]):
    def features(self, inputs: Inputs) -> Any:
        return inputs["recording"]

    def classifier(self) -> Pipeline:
        return _on_facts(DecisionTreeClassifier(class_weight="balanced", **TREE))

    def regressor(self) -> Pipeline:
        return _on_facts(DecisionTreeRegressor(**TREE))


def _on_facts(estimator: Any) -> Pipeline:
    imputer = SimpleImputer(keep_empty_features=True)
    return make_pipeline(DictVectorizer(sparse=False), imputer, estimator)
