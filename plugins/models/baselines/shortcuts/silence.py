from math import ceil

import numpy as np
from scipy.signal import spectrogram

from harness import Audio, Inputs, cached_features

from ...transfer.probes.head import Probe
from . import SilenceParams

RATE = 16_000
FRAME = 512  # samples
BLOCK = 4096 * FRAME  # a spectrogram's working copies take several times its input
BANDS = 32
POWER_FLOOR = 1e-16  # keeps digital silence finite, well below the noise of 16 bits


class Silence(Probe[SilenceParams]):
    def features(self, inputs: Inputs) -> np.ndarray:
        return np.stack(cached_features(quiet_spectrum, inputs.audio, share=self.params.share))


def quiet_spectrum(audio: Audio, share: float) -> np.ndarray:
    """The log power in equal bands, over the quietest `share` of the frames."""
    samples = audio.load(RATE, min_seconds=FRAME / RATE)
    blocks = (samples[at : at + BLOCK] for at in range(0, len(samples) - FRAME + 1, BLOCK))
    power = np.hstack([spectrogram(b, RATE, "hann", nperseg=FRAME, noverlap=0)[2] for b in blocks])
    quietest = np.argsort(power.sum(axis=0), kind="stable")[: ceil(share * power.shape[1])]
    return np.log(power[1:, quietest].reshape(BANDS, -1).mean(axis=1) + POWER_FLOOR)
