"""Testing whether stored rows differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..errors import BenchError
from ..kit.model_file import model_name
from ..leaderboard.choose import choose_rows
from ..leaderboard.entry import BoardKey, Entry
from ..registry import installed
from ..specs.base import load
from ..specs.metric import MetricSpec
from ..specs.model import ModelSpec
from ..specs.task import TaskSpec
from ..statistics.verdicts import Verdict, judge
from .frames import to_frame
from .options import RESULTS, Names, Place, store_of, words_of

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, repr=False)
class Comparison:
    board: BoardKey
    metric: MetricSpec  # the task's main one
    rows: Mapping[str, Entry]  # by the words that named them
    pairs: Sequence[dict[str, Any]]  # a verdict's fields, each further statistic, and a sentence

    @property
    def caveats(self) -> list[str]:
        """What must be said of the rows, such as that one is tuned."""
        labels = {word: entry.run.labels for word, entry in self.rows.items()}
        return [f"{word}: {', '.join(said)}." for word, said in labels.items() if said]

    def to_frame(self) -> "DataFrame":
        """A row for each pair, with the rows' labels on a board and any warning about them."""
        return to_frame(
            pair
            | {f"{side}_row": self.rows[pair[side]].label for side in "ab"}
            | {f"{side}_labels": ", ".join(self.rows[pair[side]].run.labels) for side in "ab"}
            for pair in self.pairs
        )

    def __repr__(self) -> str:
        return "\n".join([*(pair["sentence"] for pair in self.pairs), *self.caveats])


def compare(
    task: str | TaskSpec,
    *rows: str | ModelSpec,
    protocol: str | None = None,
    also: Names = (),
    results: Place = RESULTS,
) -> Comparison:
    """Test every pair of rows, as `bench compare` does. A row is a model, a row's name or its id.

    `also` names further statistics: see `bench list comparisons`.
    """
    plugins, store = installed(), store_of({"results": results})
    further = [plugins.comparisons[name] for name in words_of(also)]
    name = task.name if isinstance(task, TaskSpec) else task.strip().lower()
    runs = store.runs(name) if name.replace("_", "").isalnum() else []
    if not runs:
        known = task if isinstance(task, TaskSpec) else plugins.tasks[name]
        raise BenchError(f"There is no run of {known.name} in {store.root}.")
    if protocol and (spec := task if isinstance(task, TaskSpec) else plugins.tasks.specs.get(name)):
        protocol = spec.protocol(protocol).name
    entries = choose_rows([_word(row) for row in rows], runs, protocol)
    evidence = {word: entry.evidence for word, entry in entries.items()}
    first = next(iter(entries.values()))
    verdicts = judge(evidence)
    pairs = [
        verdict.model_dump()
        | {
            spec.name: load(spec.function)(evidence[verdict.a], evidence[verdict.b], len(verdicts))
            for spec in further
        }
        | {"sentence": _sentence(verdict, first.evidence.metric)}
        for verdict in verdicts
    ]
    return Comparison(first.board, first.evidence.metric, entries, pairs)


def _word(row: object) -> str:
    if isinstance(row, ModelSpec):
        return row.name
    if not isinstance(row, str):
        raise BenchError(f"Give each row as an argument of its own: a name or a spec, not {row!r}.")
    return row if "," in row else model_name(row)


def _sentence(verdict: Verdict, metric: MetricSpec) -> str:
    a, b = verdict.a, verdict.b
    gap = metric.format(abs(verdict.difference)) + (" points" if metric.percent else "")
    if verdict.no_verdict:
        return f"There is no verdict on {a} and {b}: {verdict.no_verdict}."
    if verdict.winner:
        loser = b if verdict.winner == a else a
        return f"{verdict.winner} is better than {loser}, by {gap} in {metric.name}."
    return f"These data cannot tell {a} from {b}: a gap of {gap} in {metric.name} may be chance."
