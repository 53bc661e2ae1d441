"""A module of Hugging Face `evaluate` as metrics: `evaluate:NAME_OR_PATH[?option=value&...]`.

Only this file imports that library, and only when asked, as it downloads and runs code.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from importlib.util import find_spec
from numbers import Real
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import numpy as np

from ..errors import BenchError, UnavailableError
from ..results.predictions import Predictions
from ..runner.parsing import parse_value
from ..specs.metric import MetricSpec
from ..specs.task import Target

PREFIX = "evaluate:"
PROBE_SAMPLES = 8  # of each class


def evaluate_metrics(word: str, target: Target) -> list[MetricSpec]:
    """One for each number that the module gives. It is tried here, so that it fails at once."""
    source, mark, query = word.removeprefix(PREFIX).partition("?")
    options = {key: parse_value(value) for key, value in parse_qsl(query, keep_blank_values=True)}
    module = _load(word, source, options.pop("config_name", None))

    @lru_cache(maxsize=1)  # its metrics score the same predictions in turn
    def compute(predictions: Predictions) -> dict[str, Any]:
        with _reported(f"{word} cannot score {target.name}"):
            return dict(module.compute(**_arguments(module, predictions), **options))

    keys = [key for key, value in compute(_probe(target)).items() if isinstance(value, Real)]
    if not keys:
        raise BenchError(f"{word} gives no single number for {target.name}.")
    title = f"{PREFIX}{Path(source).name.removesuffix('.py')}{mark}{query}"
    return [
        # Unchecked, as no registered metric may have such a name.
        MetricSpec.model_construct(
            name=f"{title}:{key}" if len(keys) > 1 else title,
            summary=f"{key}, from {title}",
            function=partial(_one_number, compute, key),
            target=target.kind,
            percent=False,
        )
        for key in keys
    ]


def _load(word: str, source: str, config_name: str | None) -> Any:
    path = Path(source).expanduser()
    if not source or (not path.exists() and (path.suffix == ".py" or source[0] in "./~")):
        raise BenchError(f"{word}: there is no such file or folder.")
    if not find_spec("evaluate"):
        raise UnavailableError(f"{word} needs its library: pip install 'bench-harness[evaluate]'")
    import evaluate

    with _reported(f"{word} cannot be loaded"):
        location = str(path.resolve()) if path.exists() else source
        return evaluate.load(location, config_name, keep_in_memory=True)


def _arguments(module: Any, predictions: Predictions) -> dict[str, list[Any]]:
    """What the module's features name. Of two classes, the positive one is always 1."""
    target, truth, output = predictions.target, predictions.truth, predictions.output
    columns = {"references": truth, "predictions": output}
    if target.classes:
        predicted = predictions.predicted
        if target.positive == target.classes[0]:
            truth, predicted, output = 1 - truth, 1 - predicted, output[:, ::-1]
        scores = output[:, 1] if target.width == 2 else output
        columns = {"references": truth, "predictions": predicted, "prediction_scores": scores}
    features = module.features[0] if isinstance(module.features, list) else module.features
    if strange := sorted(features.keys() - columns.keys()):
        raise ValueError(f"it reads {strange[0]}, and bench has only {', '.join(columns)}")
    # It would silently cut the fractions off.
    if not target.classes and any("int" in str(kind) for kind in features.values()):
        raise ValueError("it reads classes, not numbers")
    return {name: columns[name].tolist() for name in features}


def _one_number(
    compute: Callable[[Predictions], dict[str, Any]], key: str, predictions: Predictions
) -> float:
    return float(compute(predictions)[key])


def _probe(target: Target) -> Predictions:
    """Made-up predictions, with every class among them."""
    random, rows = np.random.default_rng(0), np.arange(PROBE_SAMPLES * target.width)
    if not target.classes:
        return Predictions(target, rows + 1.0, rows + 1 + random.random(len(rows)), rows)
    output = random.dirichlet(np.ones(target.width), len(rows))
    return Predictions(target, rows % target.width, output, rows)


@contextmanager
def _reported(subject: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # third-party code may raise anything
        raise BenchError(f"{subject}: {type(error).__name__}: {error}") from error
