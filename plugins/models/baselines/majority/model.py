import numpy as np

from harness import Examples, Inputs, Model, Params


class Majority(Model[Params]):
    """Reads no input."""

    def fit(self, train: Examples, validation: Examples) -> None:
        targets, target = (train + validation).targets, self.context.target
        values = np.eye(target.width)[targets] if target.classes else targets
        self.mean = values.mean(axis=0)

    def predict(self, inputs: Inputs) -> np.ndarray:
        return np.stack([self.mean] * len(inputs))
