"""Testing whether stored rows differ, over several tasks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import BenchError
from ..leaderboard.folders import published_folders
from ..leaderboard.formats.overall import lead
from ..leaderboard.formats.protocols import LEAKS
from ..leaderboard.ledger import board_folders
from ..registry import installed
from ..results.finding import matches
from ..results.statistics.overall import MeanRank, TaskScores, corrected_together, mean_ranks
from ..results.statistics.verdicts import Verdict
from ..runner.config import RESULTS
from ..runner.parsing import Names, expand_home, split_names
from ..specs.model import ModelSpec
from ..specs.task import declared_tests
from .comparing import Comparison, compare, is_glob, sentence
from .frames import to_frame

if TYPE_CHECKING:
    from pandas import DataFrame

EXTERNAL = "it is an external test, which counts only if it is named."


@dataclass(frozen=True, repr=False)
class TasksComparison:
    """What `compare_tasks` returns. Printing it says which row has the best mean rank.

    Parameters
    ----------
    tasks
        Each task's comparison, with p corrected for the pairs of all tasks.
    ranks
        Each row's mean rank, best first.
    left_out
        Why a task that a glob matched does not count, by task.
    """

    tasks: Mapping[str, Comparison]
    ranks: Sequence[MeanRank]
    left_out: Mapping[str, str]

    @property
    def caveats(self) -> list[str]:
        """Each once, with the tasks that it applies to."""
        tasks_of = defaultdict(list)
        for task, comparison in self.tasks.items():
            for caveat in [*comparison.caveats, *_leak(comparison)]:
                tasks_of[caveat].append(task)
        for task, reason in self.left_out.items():
            tasks_of[f"Left out: {reason}"].append(task)
        lines = [f"{caveat} ({', '.join(tasks)})" for caveat, tasks in tasks_of.items()]
        for rank in self.ranks:
            labels = dict.fromkeys(each.rows[rank.row].label for each in self.tasks.values())
            if len(labels) > 1:
                lines.append(f"{rank.row} is not the same on every task: {'; '.join(labels)}.")
        return lines

    def to_frame(self) -> "DataFrame":
        """A row for each of those compared: its mean rank, the possible ones, and each task's."""
        return to_frame(
            {"row": each.row, "mean_rank": each.mean_rank}
            | dict(zip(("best_possible", "worst_possible"), each.possible, strict=True))
            | each.ranks
            for each in self.ranks
        )

    def __repr__(self) -> str:
        return "\n".join([lead(self.ranks), *self.caveats])


def compare_tasks(
    tasks: Names,
    *rows: str | ModelSpec,
    protocol: str | None = None,
    metric: str | None = None,
    also: Names = (),
    comparisons: int | None = None,
    results: Path | str = RESULTS,
    published: Path | str | None = None,
) -> TasksComparison:
    """Test every pair of rows on several tasks, and rank them over all. Nothing is run.

    The tasks of one corpus count as one in the mean rank.

    Parameters
    ----------
    tasks
        Names or globs. A named task must have every row. A glob skips a task that does not, and
        any external test.
    *rows
        Models or rows' names. Each is your own run if you have one, else a published row.
    protocol
        By default, each task's default one.
    metric, also, comparisons, results, published
        As for `compare`.

    Examples
    --------
    >>> compare_tasks("bonn*", "spectral_svm", "majority").ranks[0].row
    'spectral_svm'
    """
    words = [word.lower() for word in split_names(tasks)]
    found, left_out = {}, {}
    for task in dict.fromkeys(_matching(words, results, published)):
        spec = installed().tasks.specs.get(task)
        try:
            if task not in words and task in declared_tests(installed().tasks):
                raise BenchError(EXTERNAL)  # rather than ask for rows that would not count
            comparison = compare(
                task,
                *rows,
                protocol=protocol or (spec.protocol().name if spec else None),
                metric=metric,
                also=also,
                comparisons=comparisons,
                results=results,
                published=published,
            )
            if task not in words and next(iter(comparison.rows.values())).record.pairing:
                raise BenchError(EXTERNAL)
            found[task] = comparison
        except BenchError as error:
            if task in words:
                raise BenchError(f"{task}{_under(task, protocol)}: {error}") from error
            left_out[task] = str(error)
    if not found:
        reasons = "".join(f"\n  {task}: {reason}" for task, reason in left_out.items())
        raise BenchError(f"No task that matches {','.join(words)!r} has these rows.{reasons}")
    return _together(found, left_out)


def _matching(
    words: Sequence[str], results: Path | str, published: Path | str | None
) -> Iterator[str]:
    """A glob stands for the tasks that have runs or published rows."""
    roots = published_folders(None if published is None else expand_home(published))
    known = {folder.parent.name for root in roots for folder in board_folders(root)}
    known |= {folder.name for folder in expand_home(results).glob("*/")}
    for word in words:
        yield from sorted(t for t in known if matches(word, t)) if is_glob(word) else [word]


def _under(task: str, protocol: str | None) -> str:
    spec = installed().tasks.specs.get(task)
    return f", under its default protocol {spec.protocol().name}" if spec and not protocol else ""


def _together(found: Mapping[str, Comparison], left_out: Mapping[str, str]) -> TasksComparison:
    if len({tuple(comparison.rows) for comparison in found.values()}) > 1:
        raise BenchError("One name means an imported row on one task, and a model's on another.")
    verdicts = corrected_together({task: _verdicts(each) for task, each in found.items()})
    corrected, scores = {}, {}
    for task, each in found.items():
        pairs = [
            pair | verdict.model_dump() | {"sentence": sentence(verdict, each.metric)}
            for pair, verdict in zip(each.pairs, verdicts[task], strict=True)
        ]
        corrected[task] = replace(each, pairs=pairs)
        signed = {word: each.metric.sign * score for word, score in each.scores.items()}
        scores[task] = TaskScores(corpus_of(each), signed, verdicts[task])
    return TasksComparison(corrected, mean_ranks(scores), left_out)


def corpus_of(comparison: Comparison) -> str:
    """The one that was tested on. A task that is not installed counts as a corpus of its own."""
    pairing = next(iter(comparison.rows.values())).record.pairing
    task = pairing.test.task if pairing else comparison.board.task
    return spec.corpus.name if (spec := installed().tasks.specs.get(task)) else task


def _verdicts(comparison: Comparison) -> list[Verdict]:
    return [
        Verdict(**{key: pair[key] for key in Verdict.model_fields}) for pair in comparison.pairs
    ]


def _leak(comparison: Comparison) -> list[str]:
    board, task = comparison.board, installed().tasks.specs.get(comparison.board.task)
    leaks = task and not task.protocol(board.protocol).grouped
    return [f'The protocol "{board.protocol}" {LEAKS}.'] if leaks else []
