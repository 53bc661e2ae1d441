"""Planning a search. Whatever is wrong with it is found here, before any training."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..errors import BenchError
from ..registry import Selection
from ..runner.plan import make_plan
from ..runner.planned import PlannedRun
from ..runner.request import Request
from ..specs.model import ModelSpec, Values, merge, nested
from ..specs.params import Params
from ..specs.range import Ranges
from ..specs.task import TaskSpec
from .space import draw, value_at

MOST_TRIALS = 1000


@dataclass(frozen=True)
class Trial:
    """One setting of the parameters."""

    number: int
    search: PlannedRun  # a run on validation, with one seed: no fold's units get its test part
    final: PlannedRun  # the run on test, of which only the folds that choose it are computed


@dataclass(frozen=True)
class Search:
    ranges: Ranges
    base: PlannedRun  # the row as it would be with nothing tuned
    trials: Sequence[Trial]

    def values(self, trial: Trial) -> Values:
        """What it sets, as it may be published."""
        parameters = trial.final.record.identity.parameters
        return {key: value_at(parameters, key) for key in sorted(self.ranges)}

    def transcribed(self, device: str) -> "Search":
        trials = [
            Trial(each.number, each.search.transcribed(device), each.final.transcribed(device))
            for each in self.trials
        ]
        return Search(self.ranges, self.base.transcribed(device), trials)


def plan_search(
    task: TaskSpec, model: ModelSpec, request: Request, budget: int, ranges: Ranges | None = None
) -> Search:
    """Over `ranges`, or else those of the model's own that the request's overrides leave open."""
    if not 1 <= budget <= MOST_TRIALS:
        raise BenchError(f"A search takes 1 to {MOST_TRIALS} trials, not {budget}.")

    def resolve(values: Values) -> Params:
        return model.params_for(task, request.profile, merge(request.overrides, values))

    resolve({})  # so that a bad override is not blamed on a range
    ranges = _ranges(model, request.overrides, ranges)
    variants = [nested(setting) for setting in draw(ranges, budget, resolve)]

    def plan(request: Request) -> list[PlannedRun]:
        tasks, models = [Selection(task, named=True)], [Selection(model, named=True)]
        return make_plan(tasks, models, request, dry_run=True).runs

    name = request.name or f"{model.name}_tuned"
    base, *finals = plan(replace(request, name=name, variants=({}, *variants)))
    searches = plan(replace(request, split="validation", seeds=1, variants=tuple(variants)))
    # Settings that are written differently, such as 1 and 1.0, may still be one run.
    pairs = {
        search.record.identity.key: (search, final)
        for search, final in zip(searches, finals, strict=True)
    }
    trials = [
        Trial(number, _named(search, f"{model.name} trial {number}"), final)
        for number, (search, final) in enumerate(pairs.values())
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
    return replace(run, record=run.record.model_copy(update={"name": name}))
