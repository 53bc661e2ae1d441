"""What the subcommands share: options, the registry and ways to print."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ..atomic import write_atomically
from ..errors import BenchError
from ..registry import Registry, installed
from ..runner.parsing import expand_home

Handler = Callable[[Namespace], int | None]  # its exit status; None is 0
path = expand_home  # the type of a path argument


def registry() -> Registry:
    """The installed plugins, with a warning for each that is broken or repeats a name."""
    for problem in installed().problems:
        note(f"warning: {problem}")
    return installed()


def actions_of(parser: ArgumentParser) -> Callable[[Handler, str], ArgumentParser]:
    """Returns a function that adds an action, such as `bench data fetch`, named as its handler."""
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def action(handler: Handler, summary: str) -> ArgumentParser:
        command = actions.add_parser(handler.__name__, help=summary, description=summary)
        command.set_defaults(handler=handler)
        return command

    return action


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def add_published(
    parser: ArgumentParser, default: str = "leaderboards, and the boards installed with bench"
) -> None:
    parser.add_argument(
        "--published", type=path, metavar="DIR", help=f"the published folder (default: {default})"
    )


def add_out(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=path, metavar="FILE", help="write it to a new file")


def check_new(out: Path | None) -> None:
    if out and out.exists():
        raise BenchError(f"{out} already exists. Name a new file.")


def write_or_print(out: Path | None, text: str) -> None:
    if out:
        write_atomically(out, text)
    else:
        print(text, end="")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def note(text: str) -> None:
    """Print to standard error, so that standard output holds only the result."""
    print(text, file=sys.stderr)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def print_table(rows: Iterable[Sequence[object]], headers: Sequence[str] = ()) -> None:
    from tabulate import tabulate

    print(tabulate(rows, headers, "simple" if headers else "plain", disable_numparse=True))
