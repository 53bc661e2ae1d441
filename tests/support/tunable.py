"""A model whose best setting is plain, on folds that stay put when a sample changes."""

import numpy as np

import toys
from harness import Model, Params, Protocol, Sample
from harness.tuning.search import plan_search
from harness.tuning.tune import execute_search

FIXED = Protocol(name="fixed", summary="", scheme="official_folds", seeds=2, validation_share=0.5)
SIZES = (60, 10, 10)  # of the folds' test parts


class ColumnParams(Params):
    column: int = 0
    sharpness: float = 1
    fails_on: str = ""  # a text that, among those to predict, makes column 0 fail


class OneColumn(Model):
    """Reads the class off one feature."""

    def fit(self, train, validation):
        self.context.artifacts["seen.txt"] = "\n".join([*train.ids, *validation.ids])

    def predict(self, inputs):
        self.context.artifacts["seen.txt"] += "".join(f"\n{each}" for each in inputs.ids)
        if self.params.column == 0 and any(
            t.startswith(self.params.fails_on or "-") for t in inputs.text
        ):
            raise RuntimeError("out of memory")
        ill = 1 / (1 + np.exp(-self.params.sharpness * inputs.features[:, self.params.column]))
        return np.column_stack([1 - ill, ill])


MODEL = toys.model(
    OneColumn, params=ColumnParams, inputs=("features", "text"), ranges={"column": (0, 1)}
)


def samples():
    """Feature 0 gives the class, and feature 1 the other class."""
    folds = np.repeat(range(len(SIZES)), SIZES).tolist()
    return [
        Sample(
            {
                "features": np.array([1.0, -1.0]) * (n % 2 - 0.5) * (1 + n / 100),
                "text": f"f{fold} {n}",
            },
            toys.STATE.classes[n % 2],
            fold=fold,
        )
        for n, fold in enumerate(folds)
    ]


def task(of=None, protocol=FIXED):
    return toys.task(of or samples(), protocols=(protocol,), auxiliary=())


def tune(folder, on=None, trials=2, ranges=None, of=MODEL, **request):
    config = toys.config(data=folder, results=folder, device="cpu", **request)
    return execute_search(plan_search(on or task(), of, config, trials, ranges), config)
