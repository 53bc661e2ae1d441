import numpy as np

from harness import BenchError, Examples, Inputs

from ...features.words import foreign_script
from ...transfer.probes.head import Probe
from . import KeywordParams


class Keyword(Probe[KeywordParams]):
    needs_validation = False

    def fit(self, train: Examples, validation: Examples) -> None:
        keywords = self.params.keywords
        if not self.features(train.inputs).any() and (
            script := foreign_script(train.text, keywords)
        ):
            raise BenchError(
                f"The texts are in the {script} script, and none holds {' or '.join(keywords)}. "
                """Name keywords in their language: --set 'keywords=["WORD"]'."""
            )
        super().fit(train, validation)

    def features(self, inputs: Inputs) -> np.ndarray:
        keywords = [keyword.casefold() for keyword in self.params.keywords]
        texts = map(str.casefold, inputs.text)
        return np.array([[keyword in text for keyword in keywords] for text in texts], dtype=float)
