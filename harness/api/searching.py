"""Tuning a model on a task."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter, ValidationError

from ..errors import BenchError
from ..runner.config import RunConfig
from ..runner.execute import ExecutedRun
from ..runner.resources import check_resources
from ..specs.model import ModelSpec
from ..specs.range import Ranges
from ..specs.task import TaskSpec
from ..tuning.choice import SEED, validation_score
from ..tuning.search import Search, plan_search
from ..tuning.tune import ExecutedSearch, execute_search
from .choose import one_model, one_task
from .frames import to_frame
from .metrics import Metrics
from .report import RunReport

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, repr=False)
class TuningReport(RunReport):
    """What `tune` returns: a report of the tuned row, or of none if a fold's trials all failed.

    Parameters
    ----------
    search
        The trials and each fold's choice. The other parameters are those of `RunReport`.

    Examples
    --------
    >>> report = tune("bonn", "spectral_svm", trials=5)
    >>> report.trials_frame().query("chosen")[["fold", "set.c", "validation"]]
    """

    search: ExecutedSearch

    def _computed(self) -> list[ExecutedRun]:
        return [*self.search.trials, *self.results]

    @property
    def trial_units(self) -> list[dict[str, Any]]:
        """Each trial in each fold, with its score on that fold's validation part or its error."""
        search, units = self.search.planned, []
        for fold in search.base.chosen_folds:
            for trial, result in zip(search.trials, self.search.trials, strict=True):
                failure = result.run.failures.get((SEED, fold))
                units.append(
                    {
                        "fold": fold,
                        "trial": trial.number,
                        "values": search.values(trial),
                        "validation": validation_score(
                            result.run, fold, search.base.task.main_metric
                        ),
                        "chosen": self.search.chosen.get(fold) is trial,
                        "error": failure.error if failure else None,
                    }
                )
        return units

    def trials_frame(self) -> "DataFrame":
        """`trial_units` as a table, with a column for each parameter."""
        return to_frame(
            {f"set.{key}": value for key, value in unit.pop("values").items()} | unit
            for unit in self.trial_units
        )


def tune(
    task: str | TaskSpec | None = None,
    model: str | ModelSpec = "",
    *,
    trials: int,
    ranges: Ranges | None = None,
    **options: Any,
) -> TuningReport:
    """Let each fold choose among `trials` random settings, as `bench tune` does.

    Parameters
    ----------
    task
        A name or a spec. Leave it out to give a `manifest`.
    model
        A name or a spec.
    trials
        How many settings each fold tries.
    ranges
        By parameter, a `Range` or a tuple of values. These replace the ranges that the model
        declares.
    **options
        Those of `run`, except `split`.

    Examples
    --------
    >>> ranges = {"c": Range(0.1, 1000, log=True), "features.points": (128, 256)}
    >>> tune("bonn", "spectral_svm", trials=20, ranges=ranges).to_frame()
    """
    config = RunConfig.checked({"task": task, "model": model, **options})
    return run_search(search_of(config, trials, ranges), config)


def search_of(config: RunConfig, trials: int, ranges: Ranges | None) -> Search:
    if "split" in config.model_fields_set:
        raise BenchError("`tune` has no option 'split': it chooses on validation and then tests.")
    model, (task, config) = one_model(config), one_task(config)
    try:
        ranges = TypeAdapter(Ranges).validate_python(ranges or {})
    except ValidationError as error:
        key = error.errors()[0]["loc"][:1] or ["ranges"]
        raise BenchError(f"{key[0]} needs a Range, or some values to choose from.") from None
    return plan_search(task, model, config, trials, ranges)


def run_search(search: Search, config: RunConfig, *, isolated: bool = True) -> TuningReport:
    metrics = Metrics.of(config.metric, [search.base.task.target])
    check_resources(config)
    executed = execute_search(search, config, isolated=isolated)
    return TuningReport([executed.row] if executed.row else [], [], config.store, metrics, executed)
