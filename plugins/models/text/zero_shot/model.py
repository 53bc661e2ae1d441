import numpy as np
from scipy.special import softmax

from harness import Examples, Inputs, Model, cached_features

from ...backbones.text import check_vocabulary
from . import ZeroShotParams
from .prompt import prompt_for
from .scoring import class_scores


class ZeroShotModel(Model[ZeroShotParams]):
    needs_validation = False

    def fit(self, train: Examples, validation: Examples) -> None:
        check_vocabulary(train.text, self.params.language_model)
        self.template, self.answers = prompt_for(self.context.target, self.params)
        self.context.artifacts["prompt.txt"] = f"{self.template}\n"

    def predict(self, inputs: Inputs) -> np.ndarray:
        scores = cached_features(
            class_scores,
            inputs.text,
            template=self.template,
            answers=self.answers,
            checkpoint=self.params.language_model,
            max_length=self.params.max_length,
            device=self.context.device,
            precision=self.params.precision,
        )
        return softmax(np.stack(list(scores)), axis=1)
