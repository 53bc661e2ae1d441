import numpy as np

from harness import Inputs

from ...backbones.frozen_text import text_vectors
from . import TextProbeParams
from .head import Probe


class TextProbe(Probe[TextProbeParams]):
    def features(self, inputs: Inputs) -> np.ndarray:
        encoder, max_length = self.params.encoder, self.params.max_length
        return text_vectors(inputs.text, encoder, max_length, self.context.device, "mean")
