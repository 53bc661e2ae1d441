"""P = w P_audio + (1 − w) P_video."""

import json

import numpy as np

from harness import EnsembleModel, Examples, Inputs

from ...text.text_vectors.merit import selection_score
from ...video.faces.params import NO_FACE
from ..bimodal_fusion.weighting import candidate_weights, weighted_mean
from . import AudioVideoParams


class AudioVideoFusion(EnsembleModel[AudioVideoParams]):
    def fit(self, train: Examples, validation: Examples) -> None:
        roles, target = list(self.params.active), self.context.target
        self.members = self.fit_members(train, step=(0, 2))
        held_out = self.member_predictions(self.members, validation.inputs)

        def score_of(weights: np.ndarray) -> float:
            fused = self._fused(validation, held_out, weights)
            predicted = fused.argmax(axis=1) if target.classes else fused
            return selection_score(validation.targets, predicted, target)

        self.weights = max(candidate_weights(roles, dict.fromkeys(roles, 1)), key=score_of)
        self.members = self.fit_members(train, validation, step=(1, 2))
        weights = dict(zip(roles, self.weights.tolist(), strict=True))
        self.context.artifacts["fusion.json"] = json.dumps({"weights": weights}, indent=2)

    def predict(self, inputs: Inputs) -> np.ndarray:
        return self._fused(inputs, self.member_predictions(self.members, inputs), self.weights)

    def _fused(self, inputs: Inputs, by_member: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """by_member: (samples, members, classes), or (samples, members) for a number."""
        predictions = np.atleast_3d(by_member).swapaxes(0, 1).copy()
        if len(self.members) > 1:  # alone, the video member's own fallback stands
            faceless = [self.context.fallbacks.get(id_) == NO_FACE for id_ in inputs.ids]
            predictions[self.params.roles.index("video"), faceless] = np.nan
        fused = weighted_mean(predictions, weights, prior=np.array(np.nan))
        return fused if self.context.target.classes else fused[:, 0]
