import numpy as np

from harness import Inputs

from ...backbones.whisper_layers import whisper_layers
from ..probes.head import Probe
from . import WhisperParams


class WhisperProbe(Probe[WhisperParams]):
    def features(self, inputs: Inputs) -> np.ndarray:
        params, device = self.params, self.context.device
        return whisper_layers(inputs.audio, params.encoder, device, params.precision).mean(axis=1)
