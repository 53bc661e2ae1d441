import tracemalloc
from collections.abc import Sequence

import numpy as np
import pytest
from torch import nn

from harness import Context, Examples, Recipe, Target
from harness_plugins.models.parts import labelled_parts
from harness_plugins.models.segments import SegmentModel, segment_starts


@pytest.mark.parametrize(
    ("frames", "starts"),
    [(1, [0]), (128, [0]), (129, [0, 1]), (256, [0, 128]), (300, [0, 128, 172])],
)
def test_segments_cover_the_recording(frames, starts):
    assert segment_starts(frames, 128) == starts


class Ramps(Sequence):
    """Recordings that count up from `first`, made when read, as cached features are."""

    def __init__(self, ramps):
        self.ramps = ramps

    def __len__(self):
        return len(self.ramps)

    def __getitem__(self, index):
        first, frames = self.ramps[index]
        return np.arange(first, first + frames, dtype="f4")[:, None]


class MeanFrame(nn.Linear):
    def forward(self, frames):
        return super().forward(frames.mean(dim=1))


class Toy(SegmentModel):
    segment_length = 4

    def frames(self, inputs):
        return Ramps(inputs["ramp"])

    def build(self, columns):
        return MeanFrame(1, 1)


def examples(*ramps):
    ids = [str(number) for number in range(len(ramps))]
    return Examples(ids, {"ramp": ramps}, np.arange(len(ramps), dtype=float), {}, np.array(ids))


def toy():
    return Toy(Recipe(epochs=1, batch_size=2), Context(Target(name="score")))


def test_segments_carry_their_recordings_target_and_the_training_parts_scale():
    model, train = toy(), examples((0, 6), (6, 3))
    model.fit(train, examples((100, 5)))
    segments = labelled_parts(train, "segment", model._segments(train))
    frames = np.array(list(model.encode(segments)["frames"]))[:, :, 0]
    assert segments.targets.tolist() == [0, 0, 1]
    expected = np.array([[0, 1, 2, 3], [2, 3, 4, 5], [6, 7, 8, 6]])
    assert frames == pytest.approx((expected - 4) / np.arange(9).std(), abs=1e-6)


def test_a_recording_is_predicted_from_all_its_segments_and_no_others():
    model = toy()
    model.fit(examples((0, 6), (6, 3)), examples((1, 5)))
    whole, first, second = model.predict(examples((0, 8), (0, 4), (4, 4)).inputs)
    assert first != second
    assert whole == pytest.approx((first + second) / 2)


def test_a_corpus_is_never_in_memory_at_once():
    frames, recordings = 50_000, 100
    model, corpus = toy(), examples(*[(0, frames)] * recordings)
    model.fit(examples((0, 6), (6, 3)), examples((1, 5)))  # so that lazy imports are not counted
    model.segment_length = frames // 2
    tracemalloc.start()
    try:
        model.fit(corpus, corpus.take([0]))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 4 * frames * recordings / 4
