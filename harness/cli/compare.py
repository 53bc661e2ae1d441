"""`bench compare`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from textwrap import fill
from typing import Any

from ..api import comparing
from ..api.comparing_tasks import TasksComparison, compare_tasks, corpus_of
from ..errors import plural
from ..escaping import visible
from ..io.synthetic import marked
from ..leaderboard.formats.overall import METHOD, lead, mean_rank_table
from ..leaderboard.formats.tables import p_text, table_of, verdict_text
from ..leaderboard.formats.terminal import WIDTH
from ..runner.parsing import split_names
from ..specs.metric import MetricSpec
from .common import (
    add_json,
    add_published,
    positive,
    print_json,
    print_table,
    registry,
)
from .run_options import add_options

OPTIONS = "protocol", "metric", "also", "comparisons", "results", "published"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "rows",
        nargs="+",
        metavar="MODEL",
        help="models, row names or row ids; yours, else published",
    )
    parser.add_argument(
        "--task",
        required=True,
        action="append",
        help="a name or, for mean ranks, several names or globs, separated by commas",
    )
    parser.add_argument(
        "--protocol", help="default: the one they were run under; of several tasks, their defaults"
    )
    parser.add_argument("--metric", help="such as auroc or class_f1:CLASS (default: the main one)")
    parser.add_argument(
        "--comparisons",
        type=positive,
        metavar="N",
        help="how many ASO is corrected for (default: the number of pairs)",
    )
    parser.add_argument(
        "--also",
        action="append",
        default=[],
        metavar="COMPARISON",
        help="a further statistic; see `bench list comparisons`",
    )
    add_options(parser, "results")
    add_published(parser)
    add_json(parser)
    parser.set_defaults(handler=compare)


def compare(args: Namespace) -> None:
    registry()
    options = {name: vars(args)[name] for name in OPTIONS}
    if not comparing.names_several(task := ",".join(args.task)):
        comparison = comparing.compare(task, *args.rows, **options)
        if args.json:
            print_json(_document(comparison))
        else:
            _print_one(comparison, args)
    elif args.json:
        print_json(_tasks_document(compare_tasks(task, *args.rows, **options)))
    else:
        _print_several(compare_tasks(task, *args.rows, **options), args)


def _document(comparison: comparing.Comparison) -> dict[str, Any]:
    return comparison.board._asdict() | {
        "metric": comparison.metric.name,
        "rows": {word: entry.id for word, entry in comparison.rows.items()},
        "scores": comparison.scores,
        "chance": {word: each and each.model_dump() for word, each in comparison.chance.items()},
        "labels": comparison.labels,
        "pairs": comparison.pairs,
    }


def _tasks_document(together: TasksComparison) -> dict[str, Any]:
    return {
        "tasks": [
            _document(each) | {"corpus": corpus_of(each)} for each in together.tasks.values()
        ],
        "ranks": [rank.model_dump() for rank in together.ranks],
        "left_out": together.left_out,
        "caveats": together.caveats,
    }


def _print_one(comparison: comparing.Comparison, args: Namespace) -> None:
    pairs = comparison.pairs
    table = table_of(
        "", [_cells(pair, comparison.metric, split_names(args.also)) for pair in pairs]
    )
    print(_heading(comparison), end="\n\n")
    print_table(table.rows, table.headers)
    if len(pairs) > 1:
        print(f"\np is corrected for {plural(len(pairs), 'pair')}; the intervals are not.")
    if "ASO" in table.headers and (count := args.comparisons or len(pairs)) > 1:
        print(f"ASO is corrected for {plural(count, 'comparison')}.")
    _print_sentences([*(pair["sentence"] for pair in pairs), *comparison.caveats])


def _print_several(together: TasksComparison, args: Namespace) -> None:
    tasks, further = together.tasks.values(), split_names(args.also)
    for each in tasks:
        rows = [_cells(p, each.metric, further) | {"better": _better(p)} for p in each.pairs]
        table = table_of("", rows)
        print(_heading(each))
        print_table(table.rows, table.headers)
        print()
    corpora = ", ".join(dict.fromkeys(map(corpus_of, tasks)))
    heading = f"Mean rank over {plural(len(tasks), 'task')}, of {corpora}"
    print(marked(heading, any(each.board.synthetic for each in tasks)))
    table = mean_rank_table(together.ranks, {})
    print_table(([visible(cell) for cell in row] for row in table.rows), table.headers)
    pairs = [pair for each in tasks for pair in each.pairs]
    tested = plural(sum(pair["p_value"] is not None for pair in pairs), "tested pair")
    reasons = dict.fromkeys(f"No verdict: {p['no_verdict']}." for p in pairs if p["no_verdict"])
    corrected = f"p is corrected for {tested}, over all tasks; the intervals are not."
    _print_sentences([lead(together.ranks), METHOD, corrected, *reasons, *together.caveats])


def _heading(comparison: comparing.Comparison) -> str:
    board, metric = comparison.board, comparison.metric
    return marked(f"{board.task}, protocol {board.protocol}: {metric.name}", board.synthetic)


def _print_sentences(sentences: Sequence[str]) -> None:
    print("", *(fill(visible(sentence), WIDTH) for sentence in sentences), sep="\n")


def _better(pair: dict[str, Any]) -> str:
    return visible(pair["winner"] or verdict_text("untested" if pair["no_verdict"] else "tied"))


def _cells(pair: dict[str, Any], metric: MetricSpec, further: Sequence[str]) -> dict[str, str]:
    statistics = {"ASO": pair["aso_eps_min"]} | {name: pair[name] for name in further}
    return {
        "a": visible(pair["a"]),
        "b": visible(pair["b"]),
        "a - b": metric.format(pair["difference"]),
        "95% interval": " to ".join(map(metric.format, pair["interval"] or ())),
        "p": p_text(pair["p_value"]),
        **{name: "" if value is None else f"{value:.3f}" for name, value in statistics.items()},
    }
