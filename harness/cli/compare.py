"""`bench compare`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from textwrap import fill
from typing import Any

from ..api import comparing
from ..api.options import words_of
from ..data.synthetic import marked
from ..errors import plural
from ..escaping import visible
from ..leaderboard.formats.tables import p_text
from ..leaderboard.formats.terminal import WIDTH
from ..specs.metric import MetricSpec
from .common import add_json, add_results, print_json, print_table, registry


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("rows", nargs="+", metavar="MODEL", help="models, row names or row ids")
    parser.add_argument("--task", required=True)
    parser.add_argument("--protocol", help="default: the one they were run under")
    parser.add_argument(
        "--also",
        action="append",
        default=[],
        metavar="COMPARISON",
        help="a further statistic; see `bench list comparisons`",
    )
    add_results(parser)
    add_json(parser)
    parser.set_defaults(handler=compare)


def compare(args: Namespace) -> None:
    registry()
    comparison = comparing.compare(
        args.task, *args.rows, protocol=args.protocol, also=args.also, results=args.results
    )
    board, metric, pairs = comparison.board, comparison.metric, comparison.pairs
    if args.json:
        ids = {word: entry.id for word, entry in comparison.rows.items()}
        labels = {word: entry.run.labels for word, entry in comparison.rows.items()}
        print_json(board._asdict() | {"rows": ids, "labels": labels, "pairs": pairs})
        return
    further = words_of(args.also)
    print(marked(f"{board.task}, protocol {board.protocol}: {metric.name}\n", board.synthetic))
    print_table(
        (_cells(pair, metric, further) for pair in pairs),
        ["a", "b", "a - b", "95% interval", "p", "ASO", *further],
    )
    if len(pairs) > 1:
        print(f"\np and ASO are corrected for {plural(len(pairs), 'pair')}; the intervals are not.")
    print()
    for sentence in [*(pair["sentence"] for pair in pairs), *comparison.caveats]:
        print(fill(visible(sentence), WIDTH))


def _cells(pair: dict[str, Any], metric: MetricSpec, further: Sequence[str]) -> list[str]:
    return [
        visible(pair["a"]),
        visible(pair["b"]),
        metric.format(pair["difference"]),
        " to ".join(map(metric.format, pair["interval"] or ())),
        p_text(pair["p_value"]),
        *("" if pair[name] is None else f"{pair[name]:.3f}" for name in ["aso_eps_min", *further]),
    ]
