"""A model whose features can only be made by two processes, which sign in at $MAKERS."""

import os
from pathlib import Path

import numpy as np
from commands import until
from sklearn.linear_model import LogisticRegression

from harness import EstimatorModel, cached_features


def made_by_two(value):
    makers = Path(os.environ["MAKERS"])
    (makers / str(os.getpid())).touch()
    until(lambda: len(list(makers.iterdir())) > 1)
    return value


class Shared(EstimatorModel):
    def features(self, inputs):
        return np.stack(cached_features(made_by_two, inputs.features))

    def classifier(self):
        return LogisticRegression()
