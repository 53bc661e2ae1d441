"""`bench compare`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from textwrap import fill
from typing import Any

from ..api import comparing
from ..errors import plural
from ..escaping import visible
from ..io.synthetic import marked
from ..leaderboard.formats.tables import p_text, table_of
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


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "rows",
        nargs="+",
        metavar="MODEL",
        help="models, row names or row ids; yours, else published",
    )
    parser.add_argument("--task", required=True)
    parser.add_argument("--protocol", help="default: the one they were run under")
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
    options = "protocol", "metric", "also", "comparisons", "results", "published"
    comparison = comparing.compare(args.task, *args.rows, **{o: vars(args)[o] for o in options})
    board, metric, pairs = comparison.board, comparison.metric, comparison.pairs
    if args.json:
        rows = comparison.rows.items()
        print_json(
            board._asdict()
            | {"metric": metric.name, "rows": {word: entry.id for word, entry in rows}}
            | {
                "chance": {
                    word: each and each.model_dump() for word, each in comparison.chance.items()
                }
            }
            | {"labels": comparison.labels, "pairs": pairs}
        )
        return
    print(marked(f"{board.task}, protocol {board.protocol}: {metric.name}\n", board.synthetic))
    table = table_of("", [_cells(pair, metric, split_names(args.also)) for pair in pairs])
    print_table(table.rows, table.headers)
    if len(pairs) > 1:
        print(f"\np is corrected for {plural(len(pairs), 'pair')}; the intervals are not.")
    if "ASO" in table.headers and (count := args.comparisons or len(pairs)) > 1:
        print(f"ASO is corrected for {plural(count, 'comparison')}.")
    print()
    for sentence in [*(pair["sentence"] for pair in pairs), *comparison.caveats]:
        print(fill(visible(sentence), WIDTH))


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
