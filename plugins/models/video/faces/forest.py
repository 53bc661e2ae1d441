"""Verkholyak 2021, section 7.3.1: the first video model."""

from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from harness import EstimatorModel, Inputs

from .crops import face_crops
from .frames import FrameModel
from .params import ForestParams
from .vectors import face_vectors


class FaceForest(FrameModel[ForestParams], EstimatorModel[ForestParams]):
    needs_validation = False

    def faces(self, inputs: Inputs) -> Sequence[np.ndarray]:
        assert self.params.image_encoder  # see `check_available`
        crops = face_crops(inputs.video, self.params)
        return face_vectors(crops, self.params.image_encoder, self.context.device)

    def features(self, inputs: Inputs) -> np.ndarray:
        """A row for each frame or, for a saved model's probes, each video's first face."""
        if "frame" in inputs:
            return np.stack([frame.face() for frame in inputs["frame"]])
        return np.concatenate([faces[:1] for faces in self.faces(inputs)])

    def classifier(self) -> RandomForestClassifier:
        return RandomForestClassifier(self.params.trees, class_weight="balanced")

    def regressor(self) -> RandomForestRegressor:
        return RandomForestRegressor(self.params.trees, max_features="sqrt")
