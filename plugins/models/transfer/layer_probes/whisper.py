import numpy as np

from harness import Inputs

from ...backbones.whisper_layers import whisper_layers
from ..probes.head import Probe
from . import WhisperParams


class WhisperProbe(Probe[WhisperParams]):
    def features(self, inputs: Inputs) -> np.ndarray:
        params, device = self.params, self.context.device
        layers = whisper_layers(
            inputs.audio, params.encoder, device, params.precision, params.trim_db
        )
        if params.layers == "middle_third":
            third = layers.shape[1] // 3
            layers = layers[:, third : layers.shape[1] - third]
        return layers.mean(axis=1)
