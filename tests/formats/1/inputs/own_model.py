"""A model in a file. A saved model holds the digest of this text, so it must never be edited."""

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from harness import EstimatorModel


def squashed(features):
    return np.tanh(features / 2)


class Squashed(EstimatorModel):
    inputs = ("features",)

    def features(self, inputs):
        return inputs.features

    def classifier(self):
        pipeline = make_pipeline(FunctionTransformer(squashed), RidgeClassifier())
        return CalibratedClassifierCV(pipeline, cv=2)
