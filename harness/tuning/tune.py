"""Executing a search: the trials, each fold's choice, and then the one row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..results.records import Tuning
from ..runner.config import ExecutionOptions
from ..runner.execute import ExecutedRun, execute
from ..runner.parameters import describe
from ..specs.range import Range
from .choice import best_trial
from .search import Search, TuningTrial

TRIALS_FOLDER = "_trials"  # no task can have this name, and boards do not look inside it


@dataclass(frozen=True)
class ExecutedSearch:
    planned: Search
    trials: Sequence[ExecutedRun]  # by number
    chosen: Mapping[int, TuningTrial]  # by fold; one in which every trial failed has none
    row: ExecutedRun | None  # None unless every fold has a choice


def for_trials(options: ExecutionOptions) -> ExecutionOptions:
    return options.replace(results=options.results / TRIALS_FOLDER)


def execute_search(
    search: Search, options: ExecutionOptions, *, isolated: bool = False
) -> ExecutedSearch:
    on_validation = [trial.validation for trial in search.trials]
    trials = execute(on_validation, for_trials(options), isolated=isolated)
    runs, folds = [result.run for result in trials], search.base.chosen_folds
    best = {fold: best_trial(runs, fold) for fold in folds}
    chosen = {fold: search.trials[number] for fold, number in best.items() if number is not None}
    if len(chosen) < len(folds):
        return ExecutedSearch(search, trials, chosen, None)
    tuning = Tuning(
        trials=len(search.trials),
        ranges={
            key: span if isinstance(span, Range) else tuple(describe(span))
            for key, span in sorted(search.ranges.items())
        },
        chosen={fold: search.values(trial) for fold, trial in chosen.items()},
        failed=sum(len(result.failed) for result in trials),
    )
    row = search.base.tuned(tuning, {fold: trial.final for fold, trial in chosen.items()})
    return ExecutedSearch(search, trials, chosen, execute([row], options, isolated=isolated)[0])
