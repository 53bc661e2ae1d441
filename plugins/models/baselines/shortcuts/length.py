from collections.abc import Callable
from typing import Any

import numpy as np

from harness import Examples, Inputs, split_words

from ...features.words import needs_any_script
from ...transfer.probes import ProbeParams
from ...transfer.probes.head import Probe

LENGTHS: dict[str, Callable[[Any], float]] = {
    "text": lambda text: len(text.split()),
    "audio": lambda audio: audio.duration,
    "video": lambda video: video.duration,
    "eeg": lambda signal: signal.values.shape[1] / signal.rate,
}
IN_ANY_SCRIPT = LENGTHS | {"text": lambda text: len(split_words(text))}


class Length(Probe[ProbeParams]):
    needs_validation = False
    any_script = False

    def fit(self, train: Examples, validation: Examples) -> None:
        self.any_script = "text" in train.inputs and needs_any_script(train.text)
        super().fit(train, validation)

    def features(self, inputs: Inputs) -> np.ndarray:
        measures = IN_ANY_SCRIPT if self.any_script else LENGTHS
        lengths = [list(map(measures[name], inputs[name])) for name in LENGTHS if name in inputs]
        # A task with only a table of features has no lengths: use a constant.
        return np.log1p(np.column_stack(lengths or [[0] * len(inputs)]))
