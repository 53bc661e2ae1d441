"""The rating scale of Verkholyak 2021, section 5.3, and the targets on it. No heavy imports."""

from dataclasses import dataclass
from typing import Literal

from harness import BenchError, Target

Dimension = Literal["activation", "valence"]

LOWEST, HIGHEST = 1.0, 5.0
THRESHOLDS: dict[Dimension, tuple[float, ...]] = {"activation": (2.5, 3.5), "valence": (2.3, 3.5)}

LEVELS = ("low", "medium", "high")
POLARITIES = ("negative", "neutral", "positive")
DIMENSIONS: dict[str, Dimension] = {
    "activation": "activation",
    "arousal": "activation",
    "valence": "valence",
}
UNNAMED = "label"  # a manifest's target


@dataclass(frozen=True)
class Scale:
    """Ratings from 1 to 5, cut into a target's classes."""

    dimension: Dimension
    thresholds: tuple[float, ...]
    ranks: tuple[int, ...]  # of each class, from the lowest


def levels_of(target: Target) -> tuple[tuple[int, ...], Dimension | None]:
    """Each class's rank, and the dimension if the target names it. Errors follow a model's name."""
    names = [name.casefold() for name in target.classes]
    order = next((each for each in (LEVELS, POLARITIES) if sorted(each) == sorted(names)), None)
    own: Dimension | None = "valence" if order == POLARITIES else DIMENSIONS.get(target.name)
    if order is None or (own is None and target.name != UNNAMED):
        raise BenchError(
            "learns activation or valence from another corpus, and cuts it into "
            f"{'/'.join(LEVELS)} or {'/'.join(POLARITIES)}. That says nothing of the "
            f"{target.name} ({', '.join(target.classes)}). Its _self preset learns any labels"
        )
    return tuple(map(order.index, names)), own


def scale_of(target: Target, dimension: Dimension | None) -> Scale:
    """The target's scale. `dimension` is the user's setting, if any."""
    ranks, own = levels_of(target)
    if own and dimension not in (own, None):
        raise BenchError(f"is set to predict {dimension}, but the task's classes are of {own}")
    if not (dimension := own or dimension):
        raise BenchError(
            "must be told what is low, medium or high: add `--set dimension=activation` or "
            "`--set dimension=valence`"
        )
    return Scale(dimension, THRESHOLDS[dimension], ranks)


def even_scale(classes: int) -> Scale:
    """Equal parts in the classes' own order, for a made-up source, which measures nothing."""
    part = (HIGHEST - LOWEST) / classes
    thresholds = tuple(LOWEST + part * rank for rank in range(1, classes))
    return Scale("activation", thresholds, tuple(range(classes)))
