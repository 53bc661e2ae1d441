import numpy as np

from harness import Inputs

from ...backbones.text_layers import text_layers
from ..probes.head import Probe
from . import TextLayersParams


class TextLayersProbe(Probe[TextLayersParams]):
    def features(self, inputs: Inputs) -> np.ndarray:
        params, device = self.params, self.context.device
        encoder = params.encoder, params.depth, params.max_length
        return text_layers(inputs.text, *encoder, device, params.precision).mean(axis=1)
