"""Testing whether stored rows differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import BenchError
from ..leaderboard.choose import choose_rows
from ..leaderboard.entry import BoardKey, Entry
from ..leaderboard.folders import published_folders
from ..leaderboard.ledger import Ledger, ledgers
from ..leaderboard.pairs import judge_entries
from ..model_file import model_name
from ..registry import installed
from ..results.statistics.chance import NOT_ABOVE, Chance
from ..results.statistics.verdicts import Verdict, compared
from ..results.store import Store
from ..runner.config import RESULTS
from ..runner.parsing import Names, expand_home, split_names
from ..specs.base import load
from ..specs.comparison import ComparisonSpec
from ..specs.metric import MetricSpec
from ..specs.model import ModelSpec
from ..specs.task import TaskSpec, declared_tests
from .frames import to_frame
from .metrics import single_score

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, repr=False)
class Comparison:
    """What `compare` returns. Printing it gives a sentence for each pair.

    Parameters
    ----------
    board
        The task, protocol and data that the rows share.
    metric
        The metric that they were compared under.
    rows
        The rows, by the names that the caller gave.
    labels
        Each row's caveats, such as that it is tuned.
    chance
        Each row against chance, under `metric`.
    pairs
        For each pair, the verdict's fields, any further statistics, and a sentence.
    scores
        Each row's mean over seeds, under `metric`.

    Examples
    --------
    >>> comparison = compare("bonn", "spectral_svm", "majority")
    >>> comparison.pairs[0]["winner"]
    'spectral_svm'
    """

    board: BoardKey
    metric: MetricSpec
    rows: Mapping[str, Entry]
    labels: Mapping[str, list[str]]
    chance: Mapping[str, Chance | None]
    pairs: Sequence[dict[str, Any]]
    scores: Mapping[str, float]

    @property
    def caveats(self) -> list[str]:
        return [f"{word}: {', '.join(labels)}." for word, labels in self.labels.items() if labels]

    def to_frame(self) -> "DataFrame":
        """A row for each pair, with the rows' labels on a board and any warning about them."""
        return to_frame(
            pair
            | {f"{side}_row": self.rows[pair[side]].label for side in "ab"}
            | {f"{side}_labels": ", ".join(self.labels[pair[side]]) for side in "ab"}
            for pair in self.pairs
        )

    def __repr__(self) -> str:
        return "\n".join([*(pair["sentence"] for pair in self.pairs), *self.caveats])


def compare(
    task: str | TaskSpec,
    *rows: str | ModelSpec,
    protocol: str | None = None,
    metric: str | None = None,
    also: Names = (),
    comparisons: int | None = None,
    results: Path | str = RESULTS,
    published: Path | str | None = None,
) -> Comparison:
    """Test every pair of rows, as `bench compare` does. Nothing is run.

    Parameters
    ----------
    task
        The task that the rows were run on. For several, see `compare_tasks`.
    *rows
        Models, rows' names or ids. Each is your own run if you have one, else a published row.
    protocol
        By default, the one that they were run under.
    metric
        A registered metric, or one class's, such as "class_f1:ictal". By default, the main one.
    also
        Further statistics, from `bench list comparisons`.
    comparisons
        How many comparisons ASO is corrected for. By default, the number of pairs.
    results
        The folder of your own runs.
    published
        A published folder. By default, ./leaderboards and the boards installed with bench.

    Examples
    --------
    >>> compare("bonn", "spectral_svm", "majority", metric="uar").to_frame()
    """
    plugins, store = installed(), Store(expand_home(results))
    further = [plugins.comparisons[name] for name in split_names(also)]
    if comparisons is not None and comparisons < 1:
        raise BenchError("The number of comparisons is 1 or more.")
    if not isinstance(task, TaskSpec) and names_several(task):
        raise BenchError("compare takes one task's name. For several, call compare_tasks.")
    name = task.name if isinstance(task, TaskSpec) else task.strip().lower()
    is_a_name = name.replace("_", "").isalnum()
    runs = store.runs(name) if is_a_name else []
    folder = None if published is None else expand_home(published)
    boards = ledgers(*published_folders(folder), tasks=name) if is_a_name else []
    if not (runs or boards):
        pair = declared_tests(plugins.tasks).get(name)
        known = task if isinstance(task, TaskSpec) else pair or plugins.tasks[name]
        raise BenchError(f"There is no run of {known.name} in {store.root}.")
    if protocol and (spec := task if isinstance(task, TaskSpec) else plugins.tasks.specs.get(name)):
        protocol = spec.protocol(protocol).name
    entries = choose_rows([_word(row) for row in rows], runs, boards, protocol)
    return compare_entries(entries, metric, further, comparisons, boards)


def compare_entries(
    entries: Mapping[str, Entry],
    metric: str | None = None,
    further: Sequence[ComparisonSpec] = (),
    comparisons: int | None = None,
    boards: Sequence[Ledger] = (),
) -> Comparison:
    first = next(iter(entries.values()))
    measure = single_score(metric or first.record.main_metric, first.record.target)
    evidence = compared({word: entry.evidence_under(measure) for word, entry in entries.items()})
    chance = {word: entry.chance_under(evidence[word]) for word, entry in entries.items()}
    stored = [test for board in boards for test in board.tests]
    verdicts = judge_entries(entries, evidence, chance, stored, comparisons)
    pairs = [
        verdict.model_dump()
        | {
            spec.name: load(spec.function)(
                evidence[verdict.a], evidence[verdict.b], comparisons or len(verdicts)
            )
            for spec in further
        }
        | {"sentence": sentence(verdict, measure)}
        for verdict in verdicts
    ]
    labels = {word: _labels(entry, chance[word], boards) for word, entry in entries.items()}
    scores = {word: each.mean for word, each in evidence.items()}
    return Comparison(first.board, measure, entries, labels, chance, pairs, scores)


def names_several(tasks: Names) -> bool:
    """Whether it is anything but one plain name."""
    return not isinstance(tasks, str) or "," in tasks or is_glob(tasks.strip().lower())


def is_glob(word: str) -> bool:
    return word == "all" or any(character in word for character in "*?[")


def _labels(entry: Entry, chance: Chance | None, boards: Sequence[Ledger]) -> list[str]:
    labels = entry.stored_summary.labels if entry.stored_summary else entry.run.labels
    if any(entry in board.entries for board in boards):
        labels = [f"the published row {entry.label}", *labels]
    return [*labels, NOT_ABOVE] if chance and chance.not_above else labels


def _word(row: object) -> str:
    if isinstance(row, ModelSpec):
        return row.name
    if not isinstance(row, str):
        raise BenchError(f"Give each row as an argument of its own: a name or a spec, not {row!r}.")
    return row if "," in row else model_name(row)


def sentence(verdict: Verdict, metric: MetricSpec) -> str:
    a, b = verdict.a, verdict.b
    gap = metric.format(abs(verdict.difference)) + (" points" if metric.percent else "")
    if verdict.no_verdict:
        return f"There is no verdict on {a} and {b}: {verdict.no_verdict}."
    if verdict.winner:
        return f"{verdict.winner} is better than {verdict.loser}, by {gap} in {metric.name}."
    return f"{a} and {b} are not separated: a gap of {gap} in {metric.name} may be chance."
