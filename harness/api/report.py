"""What a call has computed, with its scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ..errors import plural
from ..results.records import FailureRecord
from ..results.run import Run
from ..results.scores import Score, score_run, score_samples
from ..results.statistics.chance import Chance, chance_of_run
from ..results.store import Store
from ..runner.execute import ExecutedRun
from ..runner.plan import Skipped
from .frames import frame_row, to_frame
from .metrics import Metrics

if TYPE_CHECKING:
    from pandas import DataFrame

    from ..leaderboard.board import Home
    from ..tracking.upload import UploadSummary


@dataclass(frozen=True, repr=False)
class RunReport:
    """What `run` and `run_grid` return. Printing it gives each run's main score.

    Parameters
    ----------
    results
        One for each model on each task.
    skipped
        The tasks and models that a glob chose but that cannot run, each with its `reason`.
    store
        The results folder.
    metrics
        The metrics that `scores` and `to_frame` give.

    Examples
    --------
    >>> report = run("bonn", "shortcut_*", seeds=1)
    >>> report.to_frame()[["row", "accuracy"]]
    >>> [failure.error for failure in report.failures]
    []
    """

    results: Sequence[ExecutedRun]
    skipped: Sequence[Skipped]
    store: Store
    metrics: Metrics

    @cached_property
    def scores(self) -> list[dict[str, Score]]:
        """Of each result, over the seeds and folds asked for. Empty if one of them failed."""
        return self._score(score_run)

    @cached_property
    def sample_scores(self) -> list[dict[str, Score]]:
        """Of each result whose `scores` are by person, the same by sample. Empty for the others."""
        return self._score(score_samples)

    def _score(self, scorer: Callable[..., dict[str, Score]]) -> list[dict[str, Score]]:
        return [
            scorer(
                result.run,
                self.metrics.for_run(result.run.record).values(),
                result.planned.seeds,
                result.planned.chosen_folds,
            )
            for result in self.results
        ]

    @cached_property
    def chance(self) -> list[Chance | None]:
        """Each result against chance, under its main metric. None where it has no scores."""
        return [
            chance_of_run(result.run, result.planned.seeds, result.planned.chosen_folds)
            for result in self.results
        ]

    @cached_property
    def at_home(self) -> list["Home | None"]:
        """Of each external test, its stored or published score on the task of training."""
        runs = [result.run for result in self.results]
        if not any(run.record.pairing for run in runs):
            return [None] * len(runs)
        from ..leaderboard.external import at_home  # other runs can do without the boards
        from ..leaderboard.folders import home_entries

        entries = home_entries(runs, self.store)
        return [at_home(run.record, entries) for run in runs]

    @property
    def runs(self) -> list[Run]:
        """The stored runs, with their predictions."""
        return [result.run for result in self._computed()]

    @property
    def failures(self) -> list[FailureRecord]:
        """Each failed unit's error and traceback. Repeating the call tries them again."""
        return [result.run.failures[unit] for result in self._computed() for unit in result.failed]

    def to_frame(self) -> "DataFrame":
        """A row for each result, with the columns of `load_results`."""
        return to_frame(
            frame_row(result.run, scores, chance) | {"labels": ", ".join(labels(result))}
            for result, scores, chance in zip(self.results, self.scores, self.chance, strict=True)
        )

    def log_to_wandb(self) -> "UploadSummary":
        """Upload the runs to Weights & Biases, as `--wandb` does."""
        from ..tracking.process import require_libraries
        from ..tracking.upload import upload

        require_libraries()
        return upload(self.runs)

    def _computed(self) -> Sequence[ExecutedRun]:
        return self.results

    def __repr__(self) -> str:
        if not self.results:
            return "A report of no runs"
        frame = self.to_frame()
        main = [name for name in frame["main_metric"].unique() if name in frame]
        return frame[["task", "row", *main, "chance", "chance_p_value", "labels"]].to_string()


def labels(result: ExecutedRun) -> list[str]:
    """The caveats to show beside its scores."""
    chosen, folds = len(result.planned.chosen_folds), len(result.run.folds)
    return [
        *result.run.labels,
        *([f"{chosen} of {folds} folds"] if chosen < folds else []),
        *([f"{plural(len(result.failed), 'unit')} failed"] if result.failed else []),
    ]
