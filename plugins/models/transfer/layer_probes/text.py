import numpy as np

from harness import Examples, Inputs

from ...backbones.text import check_vocabulary
from ...backbones.text_layers import text_layers
from ..probes.head import Probe
from . import TextLayersParams


class TextLayersProbe(Probe[TextLayersParams]):
    needs_validation = False

    def fit(self, train: Examples, validation: Examples) -> None:
        check_vocabulary(train.text, self.params.encoder)
        super().fit(train, validation)

    def features(self, inputs: Inputs) -> np.ndarray:
        params, device = self.params, self.context.device
        encoder = params.encoder, params.depth, params.max_length
        return text_layers(inputs.text, *encoder, device, params.precision).mean(axis=1)
