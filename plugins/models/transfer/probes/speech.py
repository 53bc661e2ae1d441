import numpy as np

from harness import Inputs

from ...backbones.speech import speech_vectors
from . import SpeechProbeParams
from .head import Probe


class SpeechProbe(Probe[SpeechProbeParams]):
    def features(self, inputs: Inputs) -> np.ndarray:
        params, device = self.params, self.context.device
        return speech_vectors(inputs.audio, params.encoder, device, params.precision)
