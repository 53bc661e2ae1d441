"""On a pattern that only some cells can see, the search finds better cells than chance."""

import numpy as np
import pytest
import torch
from scipy.stats import permutation_test

from harness import Context, Examples, Target
from harness_plugins.models.blocks.darts import Architecture
from harness_plugins.models.multimodal.darts import DartsParams
from harness_plugins.models.multimodal.darts.model import DartsModel

SQUARE = 8  # pixels, the stem's stride
HALF = 2, 12  # rows and columns of squares
PARAMS = DartsParams(
    cells=3, nodes=1, channels=8, batch_size=32, epochs=2, lr=1e-2, schedule="cosine"
)
SEEDS = range(100, 112)  # the task and the recipe were chosen on seeds 0 to 5


class Searched(DartsModel):
    def encode(self, inputs):
        return {"image": inputs["image"]}


class Random(Searched):
    def _search(self, train, validation):
        """The cells from which this seed's search starts."""
        torch.manual_seed(self.context.seed)
        return Architecture(self.params.nodes).genotype()


def strips(count, random):
    """Black and white squares. The right half repeats the left in one class, or else inverts it.

    Only cells with wide convolutions see a square together with its copy. Every square carries
    the class, so such cells learn the rule before they can learn the training images by heart.
    """
    targets = np.arange(count) % 2
    halves = random.choice([-1.0, 1.0], size=(count, *HALF))
    images = [
        np.kron(np.hstack([left, -left if target else left]), np.ones((3, SQUARE, SQUARE)))
        for left, target in zip(halves, targets, strict=True)
    ]
    return Examples([""] * count, {"image": images}, targets, {}, np.arange(count))


def accuracy(model_class, seed):
    random = np.random.default_rng(seed)
    train, validation, test = (strips(count, random) for count in (1536, 384, 400))
    target = Target(name="right half", classes=("repeated", "inverted"))
    model = model_class(PARAMS, Context(target, seed=seed))
    model.fit(train, validation)
    return float((model.predict(test.inputs).argmax(axis=1) == test.targets).mean())


@pytest.mark.slow
def test_searched_cells_beat_random_ones():
    searched = np.array([accuracy(Searched, seed) for seed in SEEDS])
    random = np.array([accuracy(Random, seed) for seed in SEEDS])
    gains = searched - random
    p = permutation_test([gains], np.mean, permutation_type="samples", alternative="greater").pvalue
    print(f"searched {searched} {searched.mean():.3f}, random {random} {random.mean():.3f}, p {p}")

    assert gains.mean() > 0.1
    assert p < 0.05
