import numpy as np

from harness import Inputs

from ...backbones.whisper_layers import whisper_layers
from ..probes.head import Probe
from . import WhisperParams


class WhisperProbe(Probe[WhisperParams]):
    def features(self, inputs: Inputs) -> np.ndarray:
        return whisper_layers(inputs.audio, self.params.encoder, self.context.device).mean(axis=1)
