import numpy as np

from harness import Inputs

from ...transfer.probes.head import Probe
from . import KeywordParams


class Keyword(Probe[KeywordParams]):
    def features(self, inputs: Inputs) -> np.ndarray:
        keywords = [keyword.casefold() for keyword in self.params.keywords]
        texts = map(str.casefold, inputs.text)
        return np.array([[keyword in text for keyword in keywords] for text in texts], dtype=float)
