from collections.abc import Sequence

import librosa
import numpy as np

from harness import Audio, Columns, Context, Inputs, cached_features

from ...ensembles.voting import BaggingModel
from ...segments import SegmentModel
from . import CnnLstmParams
from .network import CnnLstm

RATE, WINDOW, HOP = 16_000, 400, 160


def mfcc_frames(audio: Audio, coefficients: int) -> np.ndarray:
    """(time, 3 × coefficients): the MFCCs, then their delta, then their delta-delta."""
    samples = audio.load(RATE, min_seconds=0.1)  # librosa's delta needs nine frames
    mfcc = librosa.feature.mfcc(
        y=samples, sr=RATE, n_mfcc=coefficients, n_fft=512, win_length=WINDOW, hop_length=HOP
    )
    return np.vstack([mfcc, *(librosa.feature.delta(mfcc, order=n) for n in (1, 2))]).T


class CnnLstmModel(SegmentModel[CnnLstmParams]):
    spectrogram_column = "frames"

    @property
    def segment_length(self) -> int:
        return self.params.segment_frames

    def frames(self, inputs: Inputs) -> Sequence[np.ndarray]:
        return cached_features(mfcc_frames, inputs.audio, coefficients=self.params.coefficients)

    def build(self, columns: Columns) -> CnnLstm:
        return CnnLstm(self.params, self.context.target.width)


class BaggedCnnLstm(BaggingModel[CnnLstmParams]):
    @property
    def size(self) -> int:
        return self.params.members

    def make_member(self, context: Context) -> CnnLstmModel:
        return CnnLstmModel(self.params, context)
