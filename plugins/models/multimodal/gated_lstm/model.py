import numpy as np
from sklearn.preprocessing import StandardScaler

from harness import Columns, Examples, Inputs, Padded

from ...features.acoustic import frame_descriptors
from ...features.words import words_of
from ...text.word_embeddings.model import UNKNOWN, EmbeddingModel
from . import GatedLstmParams
from .features import marked_words, window_statistics
from .network import GatedLstm


class GatedLstmModel(EmbeddingModel[GatedLstmParams]):
    def terms(self, text: str) -> list[str]:
        return words_of(text, self.any_script)[: self.params.max_words]

    def prepare(self, train: Examples) -> None:
        super().prepare(train)
        self.scaler = StandardScaler().fit(np.vstack(self._acoustic(train)))

    def encode(self, inputs: Inputs) -> Columns:
        spoken = inputs.spoken if "spoken" in inputs else inputs.text
        terms, marks = zip(*map(self._marked_terms, spoken, inputs.text), strict=True)
        return {
            "terms": Padded(terms),
            "disfluent": Padded(marks),
            "acoustic": Padded([self.scaler.transform(each) for each in self._acoustic(inputs)]),
        }

    def build(self, columns: Columns) -> GatedLstm:
        widths = self.scaler.n_features_in_, self.context.target.width
        return GatedLstm(self.params, self.vectors(), *widths)

    def _marked_terms(self, spoken: str, text: str) -> tuple[np.ndarray, np.ndarray]:
        words, disfluent = marked_words(spoken, text, self.any_script)
        if not words:
            return np.array([UNKNOWN]), np.zeros(1)
        terms = np.array([self.numbers.get(word, UNKNOWN) for word in words])
        return terms[: self.params.max_words], disfluent[: self.params.max_words]

    def _acoustic(self, inputs: Inputs) -> list[np.ndarray]:
        recordings = frame_descriptors(inputs.audio, "eGeMAPSv02")
        return [window_statistics(frames, self.params.window_frames) for frames in recordings]
