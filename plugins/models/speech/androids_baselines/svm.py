"""BS1 of Ilias 2024, section 4.3.2.2."""

import numpy as np

from harness import Inputs

from ...features.acoustic import frame_descriptors
from ...transfer.probes import ProbeParams
from ...transfer.probes.head import Probe


class Bs1(Probe[ProbeParams]):
    def features(self, inputs: Inputs) -> np.ndarray:
        recordings = frame_descriptors(inputs.audio, "IS09", deltas=True)
        return np.stack([frames.mean(axis=0, dtype=float) for frames in recordings])
