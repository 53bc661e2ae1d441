"""The `bench` command. Each subcommand is a module, imported only when it is called."""

import errno
import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper

from ..errors import BenchError
from ..settings import brief_spinning

COMMANDS = {
    "list": "list the tasks, models or metrics",
    "info": "describe a task, model or metric",
    "data": "fetch, register, check or imitate a corpus",
    "run": "run models on tasks",
    "tune": "search a model's parameters within each fold, for one tuned row",
    "compare": "test whether models differ on a task",
    "claims": "say which of the papers' claims the published rows bear out",
    "predictions": "print a run's predictions under your own ids, by sample or by person",
    "analyze": "analyse a task's language, and its scores by gender and age",
    "leaderboard": "show, publish, rebuild or verify the leaderboards",
    "report": "write files for a paper, or upload results to Weights & Biases",
    "fit": "train one model and save it",
    "predict": "apply a saved model to new texts, recordings or EEG",
    "explain": "show on a page why a saved model predicts what it does",
    "plugin": "start a plugin of your own, or check one",
    "import": "score predictions that were made elsewhere",
    "cache": "show or prune the stored features, transcripts and downloads",
    "completion": "print a script that completes commands and names in a shell",
    "demo": "a tour that needs no data and no network",
}

RESUME = "Repeat the command to go on from here."


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status: 0 done; 1 a unit or a check failed; 2 a bad call or bad input."""
    if "_ARGCOMPLETE" in os.environ:  # a shell asks what may come next
        import_module(f"{__name__}.completion").answer(_parser)
    os.environ.update(brief_spinning())
    words = sys.argv[1:] if argv is None else argv
    debug = "--debug" in words
    if isinstance(sys.stdout, TextIOWrapper):  # a legacy code page may lack a name's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    words = [word for word in words if word != "--debug"]  # so that it may stand anywhere
    args = _parser(words[:1]).parse_args(words)
    # A model that is killed for its memory must not take the command with it. A debugger, or a
    # Python caller, wants the model in its own process.
    args.isolated = argv is None and not debug
    try:
        return args.handler(args) or 0
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        sys.stdout = None
        return 0
    except (BenchError, OSError) as error:
        if debug:
            raise
        print(error, file=sys.stderr)
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            print(f"What was finished is kept. Free some space first. {RESUME}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(f"\nStopped. {RESUME}", file=sys.stderr)
        return 130


def _parser(called: Sequence[str]) -> ArgumentParser:
    parser = ArgumentParser(
        prog="bench",
        description="Benchmarks for brain disorders and emotion in text, speech, EEG and video.",
    )
    parser.add_argument("--debug", action="store_true", help="show the traceback of an error")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name in called:
            import_module(f"{__name__}.{name}").configure(command)
    return parser
