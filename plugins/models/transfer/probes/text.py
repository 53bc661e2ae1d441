import numpy as np

from harness import Inputs

from ...backbones.frozen_text import text_vectors
from . import TextProbeParams
from .head import Probe


class TextProbe(Probe[TextProbeParams]):
    def features(self, inputs: Inputs) -> np.ndarray:
        params, device = self.params, self.context.device
        encoder = params.encoder, params.max_length
        return text_vectors(inputs.text, *encoder, device, "mean", params.precision)
