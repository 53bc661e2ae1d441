from collections.abc import Callable
from typing import Any

import numpy as np

from harness import Inputs

from ...transfer.probes import ProbeParams
from ...transfer.probes.head import Probe

LENGTHS: dict[str, Callable[[Any], float]] = {
    "text": lambda text: len(text.split()),
    "audio": lambda audio: audio.duration,
    "eeg": lambda signal: signal.values.shape[1] / signal.rate,
}


class Length(Probe[ProbeParams]):
    def features(self, inputs: Inputs) -> np.ndarray:
        lengths = [list(map(LENGTHS[name], inputs[name])) for name in LENGTHS if name in inputs]
        # A task with only a table of features has no lengths: use a constant.
        return np.log1p(np.column_stack(lengths or [[0] * len(inputs)]))
