"""Reading the literature's results, and setting ours against them."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import inf

from pydantic import ValidationError

from ..errors import BenchError, Problems, unknown
from ..identity import source_file
from ..io.text import read_text
from ..specs.base import reference
from ..specs.metric import MetricSpec
from ..specs.reported import ReportedFile, ReportedRow, ReportedTable
from ..specs.task import TaskSpec
from .board import Figure, LiteratureBest, Reported, Row, cited, rounded
from .summary import board_metrics


def reported_tables(task: TaskSpec) -> tuple[ReportedTable, ...]:
    """What `reported/TASK.toml` holds, in the folder of the task's loader."""
    loader = source_file(reference(task.loader).partition(":")[0])
    if not loader or not (path := loader.parent / "reported" / f"{task.name}.toml").exists():
        return ()
    problems = Problems(str(path))
    try:
        tables = ReportedFile.model_validate(tomllib.loads(read_text(path))).table
    except (BenchError, tomllib.TOMLDecodeError) as error:
        raise BenchError(f"{path}: {error}") from error
    except ValidationError as error:
        tables = ()
        for cause in error.errors():
            problems.add(f"{'.'.join(map(str, cause['loc']))}: {cause['msg']}")
    metrics = board_metrics(task.main_metric)
    named = []
    for table in tables:
        with problems.at(table.source):
            named.append(table.model_copy(update={"protocol": task.protocol(table.protocol).name}))
        for row in table.rows:
            with problems.at(f"{table.source}, {row.name}"):
                _check_scores(row, table, task, metrics)
    problems.raise_if_any()
    return tuple(named)


def set_against(
    tables: Sequence[ReportedTable], rows: Sequence[Row], metrics: Mapping[str, MetricSpec]
) -> Iterator[Reported]:
    """Each reported result, with its distance from the latest of `rows` that ran its preset."""
    as_published = {row.identity.model: row for row in sorted(rows, key=lambda row: row.computed)}
    for table in tables:
        for theirs in table.rows:
            figures = _figures(theirs, table, metrics)
            ours = as_published.get(theirs.preset or "") if table.comparable else None
            yield Reported(
                **theirs.model_dump(exclude={"scores"}),
                source=table.label,
                scores=figures,
                by_fold=table.by_fold,
                row=ours.id if ours else None,
                distance={
                    name: rounded(score - figure.value)
                    for name, figure in figures.items()
                    if ours and (score := _score_like(table, ours, name)) is not None
                },
            )


def against_the_best(
    tables: Sequence[ReportedTable], best: Row, metrics: Mapping[str, MetricSpec], main: str
) -> LiteratureBest | None:
    """Where the best comparable figure lies, relative to the best row's interval."""
    figures = [
        (_figures(theirs, table, metrics)[main].value, theirs, table)
        for table in tables
        for theirs in table.rows
        if table.comparable and main in theirs.scores
    ]
    if not (figures and best.interval):
        return None
    value, theirs, table = max(figures, key=lambda figure: metrics[main].sign * figure[0])
    if (ours := _score_like(table, best, main)) is None:
        return None
    low, high = (rounded(end + ours - best.scores[main].mean) for end in best.interval)
    if metrics[main].percent:
        low, high = max(low, 0), min(high, 1)
    return LiteratureBest(
        name=theirs.name,
        source=cited(theirs.citation, table.source),
        theirs=value,
        ours=ours,
        interval=(low, high),
        by_fold=table.by_fold,
        position="below" if value < low else "above" if value > high else "inside",
    )


def _score_like(table: ReportedTable, row: Row, name: str) -> float | None:
    """The row's score, combined over folds as the table's figures are."""
    if name not in row.scores:
        return None
    return row.scores[name].fold_mean if table.by_fold else row.scores[name].mean


def best_first(reported: Iterable[Reported], metric: MetricSpec) -> list[Reported]:
    """Those that do not report `metric` come last, in the order of their sources."""
    name, sign = metric.name, metric.sign
    return sorted(
        reported, key=lambda row: -sign * row.scores[name].value if name in row.scores else inf
    )


def _figures(
    row: ReportedRow, table: ReportedTable, metrics: Mapping[str, MetricSpec]
) -> dict[str, Figure]:
    figures = {}
    for name, printed in row.scores.items():
        scale = 100 if metrics[name.partition(":")[0]].percent and not table.fractions else 1
        figures[name] = Figure(printed=printed, value=rounded(float(printed.split()[0]) / scale))
    return figures


def _check_scores(
    row: ReportedRow, table: ReportedTable, task: TaskSpec, metrics: Mapping[str, MetricSpec]
) -> None:
    known = {
        name: metric
        for metric in metrics.values()
        if metric.applies_to(task.target)
        for name in metric.score_names(task.target)
    }
    for name in row.scores:
        if name not in known:
            raise unknown(f"metric of {task.name} named", name, known)
    for name, figure in _figures(row, table, metrics).items():
        if known[name].percent and figure.value > 1:
            raise BenchError(f"{name} is {figure.printed}, which is over 100%.")
        if known[name].percent and 0 < figure.value <= 0.01 and not table.fractions:
            raise BenchError(
                f"{name} is {figure.printed}, which is read as a percentage. "
                "If the table prints fractions, give it `fractions = true`."
            )
