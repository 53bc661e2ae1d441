import numpy as np

from harness import Inputs

from ...features.acoustic import functionals
from . import FunctionalsParams
from .head import Probe


class FunctionalsProbe(Probe[FunctionalsParams]):
    def features(self, inputs: Inputs) -> np.ndarray:
        return functionals(inputs.audio, self.params.feature_set)
