"""On a pattern that only some operations can see, the search finds better cells than chance."""

import numpy as np
import pytest

from harness import Context, Examples, Target
from harness_plugins.models.multimodal.darts import DartsParams
from harness_plugins.models.multimodal.darts.model import DartsModel

SIZE, SPOT, APART = 64, 6, 24
SEEDS = range(6)


class OnImages(DartsModel):
    def encode(self, inputs):
        return {"image": inputs["image"]}


def two_spots(count, seed):
    """Side by side in one class, and one above the other in the second.

    They are too far apart for the stem to see both, and pooling treats the two directions alike.
    """
    random = np.random.default_rng(seed)
    targets = np.arange(count) % 2
    images = random.normal(scale=0.1, size=(count, 3, SIZE, SIZE))
    for image, target in zip(images, targets, strict=True):
        spots = np.zeros((SIZE, SIZE))
        spots[:SPOT, :SPOT] = 1
        spots += np.roll(spots, APART, axis=target)
        image += np.roll(spots, random.integers(SIZE, size=2), axis=(0, 1))
    return Examples([""] * count, {"image": list(images)}, targets, {}, np.arange(count))


def accuracy(parts, seed, **values):
    train, validation, test = parts
    sizes = {"cells": 3, "nodes": 1, "channels": 8, "batch_size": 32}
    params = DartsParams(**sizes, epochs=8, lr=5e-3, schedule="cosine", **values)
    model = OnImages(params, Context(Target(name="pair", classes=("row", "column")), seed=seed))
    model.fit(train, validation)
    return float((model.predict(test.inputs).argmax(axis=1) == test.targets).mean())


@pytest.mark.slow
def test_searched_cells_beat_random_ones():
    parts = two_spots(384, seed=0), two_spots(128, seed=1), two_spots(400, seed=2)
    searched = np.array([accuracy(parts, seed) for seed in SEEDS])
    # An architecture that cannot move keeps the random cells from which that seed's search starts.
    still = {"architecture_lr": 1e-30, "search_epochs": 1}
    random = np.array([accuracy(parts, seed, **still) for seed in SEEDS])
    print(f"searched {searched} {searched.mean():.3f}, random {random} {random.mean():.3f}")

    assert searched.mean() > random.mean() + 0.05
    assert (searched > random).sum() > len(SEEDS) / 2
