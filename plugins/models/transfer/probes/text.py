import numpy as np

from harness import Examples, Inputs

from ...backbones.frozen_text import text_vectors
from ...backbones.text import check_vocabulary
from . import TextProbeParams
from .head import Probe


class TextProbe(Probe[TextProbeParams]):
    needs_validation = False

    def fit(self, train: Examples, validation: Examples) -> None:
        check_vocabulary(train.text, self.params.encoder)
        super().fit(train, validation)

    def features(self, inputs: Inputs) -> np.ndarray:
        params, device = self.params, self.context.device
        encoder = params.encoder, params.max_length
        return text_vectors(inputs.text, *encoder, device, "mean", params.precision)
