"""The built-in metrics.

One rule covers undefined scores. What the model leaves undefined counts as 0: the precision of a
class that it never predicts. What the samples leave undefined is left out: the recall of a class
that none of them has.
"""

from typing import Any

from harness import MetricSpec, hookimpl


def _metric(module: str, name: str, summary: str, **fields: Any) -> MetricSpec:
    return MetricSpec(name=name, summary=summary, function=f"{__name__}.{module}:{name}", **fields)


@hookimpl
def bench_metrics() -> list[MetricSpec]:
    binary = {
        "precision": "Share of positive predictions that are right",
        "recall": "Share of positive samples that are found (sensitivity)",
        "f1": "Harmonic mean of precision and recall",
        "specificity": "Share of negative samples that are found",
    }
    any_classes = {
        "accuracy": "Share of samples classified rightly",
        "uar": "Unweighted average recall (macro recall, balanced accuracy)",
        "precision_macro": "Mean of the classes' precision",
        "f1_macro": "Mean of the classes' F1",
        "precision_weighted": "Precision of the classes, weighted by their size",
        "recall_weighted": "Recall of the classes, weighted by their size",
        "f1_weighted": "F1 of the classes, weighted by their size",
    }
    per_class = {
        "class_precision": "Precision of each class",
        "class_recall": "Recall of each class",
        "class_f1": "F1 of each class",
    }
    calibration = {
        "ece": "Expected calibration error of the top label, in 10 bins of equal width",
        "ace": "Adaptive calibration error of every class, in 10 ranges of equal count",
        "brier": "Brier score: 0 to 1 for two classes, 0 to 2 for more",
        "nll": "Negative log-likelihood, in nats",
    }
    ranking = {
        "auroc": "Area under the ROC curve, one class against the rest, within folds",
        "auprc": "Average precision of the positive class, or the mean of the classes'",
    }
    operating_points = {
        f"sensitivity_at_{share}": f"Sensitivity where the ROC curve has {share}% specificity"
        for share in (90, 95)
    }
    correlations = {
        "pearson": "Pearson's correlation, within folds",
        "spearman": "Spearman's rank correlation, within folds",
        "ccc": "Lin's concordance correlation, within folds",
    }
    regression = {"rmse": "Root mean squared error", "mae": "Mean absolute error"}
    error: dict[str, Any] = {"higher_is_better": False, "percent": False}
    return [
        *(_metric("decisions", *item, needs_positive=True) for item in binary.items()),
        *(_metric("decisions", *item) for item in any_classes.items()),
        *(_metric("decisions", *item, per_class=True) for item in per_class.items()),
        *(_metric("ranking", *item) for item in ranking.items()),
        *(_metric("ranking", *item, needs_positive=True) for item in operating_points.items()),
        _metric("correlations", "mcc", "Matthews correlation, within folds", percent=False),
        *(
            _metric("correlations", *item, target="regression", percent=False)
            for item in correlations.items()
        ),
        *(_metric("probabilities", *item, **error) for item in calibration.items()),
        *(
            _metric("regression", *item, target="regression", **error)
            for item in regression.items()
        ),
    ]
