"""Planning a search. Whatever is wrong with it is found here, before any training."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..errors import BenchError
from ..runner.config import RunConfig
from ..runner.parameters import describe
from ..runner.plan import plan_pair
from ..runner.planned import PlannedRun
from ..specs.model import ModelSpec, Values, merge, nested
from ..specs.params import Params
from ..specs.range import Ranges
from ..specs.task import TaskSpec
from .space import draw, value_at

MAX_TRIALS = 1000


@dataclass(frozen=True)
class TuningTrial:
    """One setting of the parameters."""

    number: int
    validation: PlannedRun  # with one seed; no unit is given its fold's test part
    final: PlannedRun  # the run on test, of which only the folds that choose it are computed


@dataclass(frozen=True)
class Search:
    ranges: Ranges
    base: PlannedRun  # the row as it would be with nothing tuned
    trials: Sequence[TuningTrial]

    def values(self, trial: TuningTrial) -> Values:
        """The trial's values, with files by their contents so that they can be published."""
        return {key: describe(value_at(trial.final.params, key)) for key in sorted(self.ranges)}


def plan_search(
    task: TaskSpec, model: ModelSpec, config: RunConfig, budget: int, ranges: Ranges | None = None
) -> Search:
    """Over `ranges`, or else the model's own ranges for the parameters that are not set."""
    if not 1 <= budget <= MAX_TRIALS:
        raise BenchError(f"A search takes 1 to {MAX_TRIALS} trials, not {budget}.")

    def resolve(values: Values) -> Params:
        return model.params_for(task, config.profile, merge(config.set, values))

    resolve({})  # so that a bad override is not blamed on a range
    ranges = _ranges(model, config.set, ranges)
    variants = [nested(setting) for setting in draw(ranges, budget, resolve)]

    name = config.name or f"{model.name}_tuned"
    base, *finals = plan_pair(task, model, config.replace(name=name), [{}, *variants])
    on_validation = plan_pair(task, model, config.replace(split="validation", seeds=1), variants)
    # Settings that are written differently, such as 1 and 1.0, may still be one run.
    pairs = {
        run.preview.identity.key: (run, final)
        for run, final in zip(on_validation, finals, strict=True)
    }
    trials = [
        TuningTrial(number, _named(run, f"{model.name} trial {number}"), final)
        for number, (run, final) in enumerate(pairs.values())
    ]
    return Search(ranges, base, trials)


def _ranges(model: ModelSpec, overrides: Values, given: Ranges | None) -> Ranges:
    if given:
        if both := sorted(key for key in given if _is_set(overrides, key)):
            raise BenchError(f"{both[0]} has both a value and a range. Give one of them.")
        return given
    if still_open := {k: span for k, span in model.ranges.items() if not _is_set(overrides, k)}:
        return still_open
    cause = "has a value for each of its ranges" if model.ranges else "declares no ranges"
    raise BenchError(
        f"{model.name} {cause}, so there is nothing to tune. Give one, as in "
        f"`--range lr=1e-5..1e-2:log`. `bench info {model.name}` lists its parameters."
    )


def _is_set(overrides: Values, key: str) -> bool:
    try:
        value_at(overrides, key)
    except (KeyError, TypeError, ValueError):  # the last two: it goes on past a plain value
        return False
    return True


def _named(run: PlannedRun, name: str) -> PlannedRun:
    return replace(run, config=run.config.replace(name=name))
