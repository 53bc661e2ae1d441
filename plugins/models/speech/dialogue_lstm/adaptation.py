"""PCA-CCA between two corpora's frames: Verkholyak 2021, section 5.2.1, after Sagha et al. 2016.

Every step is linear, so each corpus's mean and covariance are sufficient.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

MIN_VARIANCE = 1e-6  # as a share of the largest: whitening must not blow up rounding errors


@dataclass(frozen=True)
class Moments:
    """The sums over some frames of 1, x and x xᵀ."""

    count: int
    total: np.ndarray
    products: np.ndarray

    @classmethod
    def of(cls, blocks: Iterable[np.ndarray]) -> "Moments":
        """Only one block of (frames, descriptors) is in memory at a time."""
        doubles = (block.astype(float) for block in blocks)
        parts = (cls(len(block), block.sum(axis=0), block.T @ block) for block in doubles)
        return sum(parts, start=next(parts))

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(
            self.count + other.count, self.total + other.total, self.products + other.products
        )

    @property
    def mean(self) -> np.ndarray:
        return self.total / self.count

    @property
    def covariance(self) -> np.ndarray:
        return self.products / self.count - np.outer(self.mean, self.mean)


@dataclass(frozen=True)
class Projection:
    mean: np.ndarray
    weights: np.ndarray  # (descriptors, components), the most correlated first

    def __call__(self, frames: np.ndarray) -> np.ndarray:
        return (frames - self.mean) @ self.weights


def pca_cca(source: Moments, target: Moments, components: int) -> tuple[Projection, Projection]:
    """The projections of the source and of the target into their shared space.

    The frames of both corpora are seen once on the source's principal axes and once on the
    target's. CCA pairs the directions in which these two views agree best.
    """
    both = source + target
    first, second = (
        _whitened(_principal_axes(corpus, components), both) for corpus in (source, target)
    )
    left, _, right = np.linalg.svd(first.T @ both.covariance @ second)
    return Projection(both.mean, first @ left), Projection(both.mean, second @ right.T)


def _principal_axes(corpus: Moments, count: int) -> np.ndarray:
    return np.linalg.eigh(corpus.covariance).eigenvectors[:, -count:]


def _whitened(axes: np.ndarray, frames: Moments) -> np.ndarray:
    """Other axes of the same subspace, on which the frames are uncorrelated and of variance 1."""
    variances, rotation = np.linalg.eigh(axes.T @ frames.covariance @ axes)
    return axes @ rotation / np.sqrt(np.maximum(variances, MIN_VARIANCE * variances.max()))
