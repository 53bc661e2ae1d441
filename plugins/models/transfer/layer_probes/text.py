import numpy as np

from harness import Inputs

from ...backbones.text_layers import text_layers
from ..probes.head import Probe
from . import TextLayersParams


class TextLayersProbe(Probe[TextLayersParams]):
    def features(self, inputs: Inputs) -> np.ndarray:
        encoder = self.params.encoder, self.params.depth, self.params.max_length
        return text_layers(inputs.text, *encoder, self.context.device).mean(axis=1)
