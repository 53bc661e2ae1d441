"""What a call has computed, with its scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ..errors import plural
from ..results.records import FailureRecord
from ..results.run import Run
from ..results.scores import Score, score_run
from ..results.store import Store
from ..runner.execute import Result
from ..runner.plan import Skipped
from ..statistics.chance import Chance, chance_of_run
from .frames import frame_row, to_frame
from .metrics import Metrics

if TYPE_CHECKING:
    from pandas import DataFrame

    from ..tracking.upload import Outcome


@dataclass(frozen=True, repr=False)
class Report:
    results: Sequence[Result]  # one for each model on each task
    skipped: Sequence[Skipped]  # what a glob named that cannot run, and why
    store: Store
    metrics: Metrics

    @cached_property
    def scores(self) -> list[dict[str, Score]]:
        """Of each result, over the seeds and folds asked for. Empty if one of them failed."""
        return [
            score_run(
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

    @property
    def runs(self) -> list[Run]:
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

    def log_to_wandb(self) -> "Outcome":
        from ..tracking.process import require_libraries
        from ..tracking.upload import upload

        require_libraries()
        return upload(self.runs)

    def _computed(self) -> Sequence[Result]:
        return self.results

    def __repr__(self) -> str:
        if not self.results:
            return "Report of no runs"
        frame = self.to_frame()
        main = [name for name in frame["main_metric"].unique() if name in frame]
        return frame[["task", "row", *main, "chance", "chance_p_value", "labels"]].to_string()


def labels(result: Result) -> list[str]:
    """What must be said beside its scores."""
    chosen, folds = len(result.planned.chosen_folds), len(result.run.folds)
    return [
        *result.run.labels,
        *([f"{chosen} of {folds} folds"] if chosen < folds else []),
        *([f"{plural(len(result.failed), 'unit')} failed"] if result.failed else []),
    ]
