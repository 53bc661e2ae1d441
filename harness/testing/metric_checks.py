"""The checks on a metric, with made-up predictions for each kind of target that it claims."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..results.predictions import Predictions
from ..specs.base import load
from ..specs.metric import MetricSpec
from .errors import ConformanceError
from .offline import offline
from .trial import NUMBER, THREE_CLASSES, TWO_CLASSES

SAMPLES = 60


def gives_a_score(metric: MetricSpec) -> None:
    for predictions in _cases(metric):
        scores = _score(metric, predictions)
        if not np.isfinite(scores).all():
            raise ConformanceError(f"Ordinary predictions score {scores}. Return a finite number.")
        if metric.percent and np.abs(scores).max() > 1:
            raise ConformanceError(
                f"A score of {scores} is no fraction. Return 0.97 for 97%, or set `percent=False`."
            )


def prefers_right_answers(metric: MetricSpec) -> None:
    sign = metric.sign
    for good, bad in zip(_cases(metric, wrong=0), _cases(metric, wrong=0.7), strict=True):
        right, wrong = _score(metric, good).mean(), _score(metric, bad).mean()
        if not sign * (right - wrong) > 0:
            raise ConformanceError(
                f"Right answers score {right:.3g} and mostly wrong ones {wrong:.3g}, so boards "
                "would rank wrongly. Check the formula, and `higher_is_better`."
            )


def ignores_the_order(metric: MetricSpec) -> None:
    order = np.random.default_rng(0).permutation(SAMPLES)
    for predictions in _cases(metric):
        if not np.allclose(_score(metric, predictions), _score(metric, predictions.take(order))):
            raise ConformanceError(
                "The same predictions in another order give another score. Draw no random "
                "numbers, keep no state, and let no tie be settled by a sample's position."
            )


def leaves_the_predictions_alone(metric: MetricSpec) -> None:
    for scored, untouched in zip(_cases(metric), _cases(metric), strict=True):
        _score(metric, scored)
        for name in ("truth", "output", "groups"):
            if not np.array_equal(getattr(scored, name), getattr(untouched, name)):
                raise ConformanceError(
                    f"It changes `{name}`, which the other metrics read too. Work on a copy."
                )


def copes_with_small_folds(metric: MetricSpec) -> None:
    for whole in _cases(metric):
        folds = {
            "one sample": whole.take(np.arange(1)),
            "one true value": whole.take(np.flatnonzero(whole.truth == whole.truth[0])),
            "one predicted value": replace(whole, output=whole.output[[0] * SAMPLES]),
        }
        for what, predictions in folds.items():
            if metric.needs_two_classes and not np.ptp(predictions.truth):
                continue
            advice = "Return NaN where the samples cannot define a score."
            try:
                scores = _score(metric, predictions)
            except (ArithmeticError, LookupError, ValueError) as error:
                raise ConformanceError(f"A fold with {what} raises {error!r}. {advice}") from error
            if np.isinf(scores).any():
                raise ConformanceError(f"A fold with {what} scores infinity. {advice}")


METRIC_CHECKS = (
    gives_a_score,
    prefers_right_answers,
    ignores_the_order,
    leaves_the_predictions_alone,
    copes_with_small_folds,
)


def _score(metric: MetricSpec, predictions: Predictions) -> np.ndarray:
    with offline():
        scores = np.asarray(load(metric.function)(predictions), dtype=float)
    shape = (predictions.target.width,) if metric.per_class else ()
    if scores.shape != shape:
        raise ConformanceError(
            f"It returns the shape {scores.shape}, not {shape}. Return one number or, with "
            "`per_class=True`, one for each class."
        )
    return scores


def _cases(metric: MetricSpec, wrong: float = 0.3) -> Iterator[Predictions]:
    """Predictions of which about the share `wrong` miss."""
    targets = [each for each in (TWO_CLASSES, THREE_CLASSES, NUMBER) if metric.applies_to(each)]
    if not targets:
        raise ConformanceError("It applies to no target. A regression has no classes to need.")
    for target in targets:
        random = np.random.default_rng(0)
        truth, misses = (
            np.arange(SAMPLES) % (len(target.classes) or 7),
            random.random(SAMPLES) < wrong,
        )
        groups = np.array([f"{row // 2:02}" for row in range(SAMPLES)])
        if target.classes:
            noise = random.dirichlet(np.ones(target.width), SAMPLES)
            output = 0.8 * np.eye(target.width)[(truth + misses) % target.width] + 0.2 * noise
            yield Predictions(target, truth, output, groups)
        else:
            values = 10.0 + truth
            output = values + random.normal(0, 0.05 + 3 * misses)
            yield Predictions(target, values, output, groups)
