"""Which trial a fold chooses.

In cross-validation, one fold's validation samples are another's test samples. So a fold looks at
its own units alone: neither a score nor a failure in another fold counts.
"""

from collections.abc import Sequence
from math import inf

from ..registry import installed
from ..results.run import Run
from ..results.scores import score

SEED = 0  # the only one that trials run with
TIE_BREAKER = "nll"  # a validation part is small, so many trials get the same samples right


def best_trial(trials: Sequence[Run], fold: int) -> int | None:
    """The earliest of the best on that fold's validation part. None if every one failed there."""
    finished = [number for number, run in enumerate(trials) if (SEED, fold) in run.units]
    return max(finished, key=lambda number: _sort_key(trials[number], fold), default=None)


def validation_score(trial: Run, fold: int, metric: str) -> float | None:
    """None if the trial failed in that fold, or if its samples define no such score."""
    if (SEED, fold) not in trial.units:
        return None
    # By sample, as the few people of a validation part would leave most trials tied.
    return score(trial.by_sample.predictions(SEED, [fold]), [installed().metrics[metric]]).get(
        metric
    )


def _sort_key(trial: Run, fold: int) -> list[float]:
    key = []
    for name in (trial.record.main_metric, TIE_BREAKER):
        sign = installed().metrics[name].sign
        value = validation_score(trial, fold, name)
        # Rounded, so that the last bit of a float never settles a tie.
        key.append(-inf if value is None else round(sign * value, 9))
    return key
