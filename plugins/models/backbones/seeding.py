"""Building a frozen encoder without touching a run's random numbers."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def fixed_seed() -> Iterator[None]:
    """Seeds torch with 0 inside the block, and restores its generator afterwards.

    Cached features are shared between runs, so a `random:` encoder must be the same under every
    seed. And whether an encoder was already loaded must not change a run's later draws.
    """
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        yield
