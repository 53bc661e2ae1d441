"""Runs as pandas tables."""

from collections.abc import Iterable, Mapping
from math import nan
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import BenchError
from ..leaderboard.entry import Entry, current_entries
from ..leaderboard.local import entries_by_board
from ..results.finding import find_runs
from ..results.run import Run
from ..results.scores import Score, score_run
from ..results.statistics.chance import Chance, chance_of_run
from ..results.store import Store
from ..runner.config import RESULTS
from ..runner.parsing import Names, expand_home, split_names
from .metrics import Metrics

if TYPE_CHECKING:
    from pandas import DataFrame


def load_results(
    results: Path | str = RESULTS, *, task: Names = "*", metric: Names = (), unranked: bool = False
) -> "DataFrame":
    """Read stored runs into a table, with each metric's mean and deviation (`_std`) over seeds.

    Only rows that share `task`, `protocol` and `data_fingerprint` are comparable.

    Parameters
    ----------
    results
        The results folder.
    task
        Names or globs of the tasks to read.
    metric
        Further metrics, such as "evaluate:NAME_OR_PATH". Every registered one is included anyway.
    unranked
        Also include the runs that no board ranks: smoke, validation, incomplete and superseded.

    Examples
    --------
    >>> load_results(task="bonn*")[["task", "row", "accuracy", "accuracy_std"]]
    """
    store = Store(expand_home(results))
    if not (runs := find_runs(store, ",".join(split_names(task)))):
        raise BenchError(f"There is no such run in {store.root}. Make one with `run`.")
    current = {
        entry.key
        for entries in entries_by_board(runs).values()
        for entry in current_entries(entries)
    }
    if not (shown := [run for run in runs if unranked or run.record.identity.key in current]):
        raise BenchError(f"No such run in {store.root} is ranked. See them with `unranked=True`.")
    metrics = Metrics.of(metric, (run.record.target for run in shown))
    rows = []
    for run in shown:
        scores = score_run(run, metrics.for_run(run.record).values())
        row = frame_row(run, scores, chance_of_run(run))
        if not run.unranked_because and run.record.identity.key not in current:
            row["unranked_because"] = "it is superseded"
        rows.append(row)
    return to_frame(rows)


def frame_row(run: Run, scores: Mapping[str, Score], chance: Chance | None) -> dict[str, Any]:
    record, identity, entry = run.record, run.record.identity, Entry.of(run)
    main = scores.get(record.main_metric)
    row = {
        "task": identity.task,
        "protocol": identity.protocol,
        "row": entry.label,
        "labels": ", ".join(run.labels),
        "unranked_because": run.unranked_because,
        "id": entry.id,
        **identity.model_dump(include={"model", "profile", "split", "data_fingerprint"}),
        **record.model_dump(include={"name", "overrides", "synthetic", "n_samples", "main_metric"}),
        "scored_by": "person" if record.n_people else "sample",
        "seeds": len(main.per_seed if main else run.seeds),
        "chance": chance.score if chance else nan,
        "chance_p_value": nan if not chance or chance.p_value is None else chance.p_value,
    }
    for name, score in scores.items():
        row |= {name: score.mean, f"{name}_std": nan if score.std is None else score.std}
    return {**row, record.main_metric: main.mean if main else nan}


def to_frame(rows: Iterable[Mapping[str, Any]]) -> "DataFrame":
    from pandas import DataFrame  # here, as the command line does without it

    return DataFrame(list(rows))
