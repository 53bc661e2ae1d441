"""Statistics of a text's sentiment scores: Verkholyak 2021, section 6.2.3. No heavy imports."""

from collections.abc import Sequence

MEASURES = ("min", "max", "range", "mean", "sum")
STATISTICS = {
    "sentiwordnet": [f"{name}_{side}" for side in ("pos", "neg") for name in (*MEASURES, "num")],
    "sentiws": [f"{name}_sentiws" for name in (*MEASURES, "num_pos", "num_neg")],
}


def sentiwordnet_statistics(positive: Sequence[float], negative: Sequence[float]) -> list[float]:
    return [*_measures(positive), len(positive), *_measures(negative), len(negative)]


def sentiws_statistics(scores: Sequence[float]) -> list[float]:
    return [*_measures(scores), sum(s > 0 for s in scores), sum(s < 0 for s in scores)]


def _measures(scores: Sequence[float]) -> list[float]:
    if not scores:
        return [0] * len(MEASURES)
    low, high, total = min(scores), max(scores), sum(scores)
    return [low, high, high - low, total / len(scores), total]
