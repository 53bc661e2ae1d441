"""The first stage: a turn's prediction is the mean of those of the windows that end in it."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from sklearn.preprocessing import StandardScaler

from harness import BenchError, Columns, Examples, Inputs, NetworkModel, Padded

from .adaptation import Moments, Projection, pca_cca
from .network import FrameLstm
from .params import DESCRIPTORS, FrameRecipe, SourceParams
from .scale import Dimension
from .source import Trace, read_source
from .speech import Speech, Window, descriptors, has_dialogues, windows

SOURCE_VALIDATION_SHARE = 0.15


class FrameStage(NetworkModel[FrameRecipe]):
    """It learns from the task's own labels in `fit`, or from a source's in `fit_on_source`."""

    projection: Projection | None = None  # of the task's frames

    def fit(self, train: Examples, validation: Examples) -> None:
        self.scaler = _scaler(Speech.of(train, self.params), train)
        super().fit(self._with_own_labels(train), self._with_own_labels(validation))

    def fit_on_source(self, params: SourceParams, dimension: Dimension, train: Inputs) -> None:
        """Regress the source's ratings. `train` only serves normalisation and adaptation."""
        source, traces = _source(params)
        target = Speech.of(train, self.params)
        source_scaler, self.scaler = _scaler(source, train), _scaler(target, train)
        source_projection = None
        if params.components:
            source_projection, self.projection = pca_cca(
                Moments.of(chain.from_iterable(source.normalised(source_scaler))),
                Moments.of(chain.from_iterable(target.normalised(self.scaler))),
                params.components,
            )
        cut = list(windows(source, source_scaler, source_projection, self.params))
        ratings = np.array([traces[w.recording].rating(dimension, w.seconds) for w in cut])
        rated = _examples(cut, ratings).take(np.flatnonzero(~np.isnan(ratings)))
        super().fit(*self._split_by_recording(rated, dimension))

    def encode(self, inputs: Inputs) -> Columns:
        return {"frames": Padded(inputs["steps"])}

    def build(self, columns: Columns) -> FrameLstm:
        width = self.projection.weights.shape[1] if self.projection else DESCRIPTORS
        return FrameLstm(width, self.context.target.width, self.params.cells, self.params.dropout)

    def predict(self, inputs: Inputs) -> np.ndarray:
        cut = self._windows(inputs)
        unlabelled = _examples(cut, np.zeros(len(cut)))
        predictions = super().predict(unlabelled.inputs)
        totals = np.zeros((len(inputs), *predictions.shape[1:]))
        np.add.at(totals, unlabelled.groups, predictions)
        return (totals.T / np.bincount(unlabelled.groups)).T

    def _windows(self, inputs: Inputs) -> list[Window]:
        speech = Speech.of(inputs, self.params)
        return list(windows(speech, self.scaler, self.projection, self.params))

    def _with_own_labels(self, examples: Examples) -> Examples:
        cut = self._windows(examples)
        return _examples(cut, examples.targets[[window.recording for window in cut]])

    def _split_by_recording(self, rated: Examples, dimension: str) -> tuple[Examples, Examples]:
        recordings = np.random.default_rng(self.context.seed).permutation(np.unique(rated.groups))
        if len(recordings) < 2:
            raise BenchError(f"Fewer than two of the source's recordings have rated {dimension}.")
        count = max(1, round(SOURCE_VALIDATION_SHARE * len(recordings)))
        held = np.isin(rated.groups, recordings[:count])
        return rated.take(np.flatnonzero(~held)), rated.take(np.flatnonzero(held))


def _scaler(speech: Speech, task: Inputs) -> StandardScaler | None:
    """Without dialogues, scale by the corpus: a clip's own z-scores would erase its level."""
    return None if has_dialogues(task) or speech.speakers else speech.scaler()


def _examples(cut: Sequence[Window], targets: np.ndarray) -> Examples:
    """Windows as the training loop's samples, grouped by their recording."""
    steps, recordings, _ = zip(*cut, strict=True)
    return Examples([""] * len(cut), {"steps": steps}, targets, {}, np.array(recordings))


def _source(params: SourceParams) -> tuple[Speech, Sequence[Trace]]:
    if isinstance(params.source, Path):
        recordings, traces = zip(*read_source(params.source), strict=True)
        speakers = [trace.speaker for trace in traces] if params.frames.by_speaker else ()
        return Speech.one_stream_each(descriptors(recordings), speakers), traces
    random = np.random.default_rng(0)
    noise = list(random.normal(size=(4, 300, DESCRIPTORS)))
    seconds = np.linspace(0, 3, 10)
    made_up = [Trace(seconds, {"activation": random.uniform(-1, 1, 10)}) for _ in noise]
    return Speech.one_stream_each(noise), made_up
