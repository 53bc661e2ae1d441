"""Classical estimators over precomputed features, such as a manifest's feature columns."""

from pydantic import PositiveInt

from harness import ModelSpec, Params, hookimpl

from ...transfer.probes import ProbeParams


class ForestParams(Params):
    trees: PositiveInt = 300

    smoke = {"trees": 10}


@hookimpl
def bench_models() -> list[ModelSpec]:
    linear = ModelSpec(
        name="features_logreg",
        summary="Precomputed features, standardised, under logistic or ridge regression",
        implementation=f"{__name__}.model:FeaturesProbe",
        inputs=("features",),
        params=ProbeParams,
        values={"head": "linear", "balanced": False},
        deterministic=True,
        try_first=True,
    )
    return [
        linear,
        linear.preset(
            "features_svm", "Precomputed features, standardised, under an RBF SVM", head="rbf_svm"
        ).replace(version=2, oldest_saved_version=1),
        ModelSpec(
            name="features_forest",
            summary="Precomputed features under a random forest",
            implementation=f"{__name__}.model:FeaturesForest",
            inputs=("features",),
            params=ForestParams,
        ),
    ]
