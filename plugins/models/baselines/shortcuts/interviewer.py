from collections.abc import Sequence

import numpy as np

from harness import Inputs, Turn

from ...transfer.probes import ProbeParams
from ...transfer.probes.head import Probe


class Interviewer(Probe[ProbeParams]):
    def features(self, inputs: Inputs) -> np.ndarray:
        return np.log1p([interviewer_talk(turns) for turns in inputs.turns])


def interviewer_talk(turns: Sequence[Turn]) -> list[float]:
    """How many turns the interviewer takes, and their total, median and greatest length."""
    lengths = [turn.end - turn.start for turn in turns if not turn.participant]
    if not lengths:
        return [0, 0, 0, 0]
    return [len(lengths), sum(lengths), float(np.median(lengths)), max(lengths)]
