"""`bench plugin`"""

import shlex
import traceback
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from textwrap import fill

from ..errors import BenchError, plural
from ..kit.scaffold import write_plugin
from .common import actions_of, path, registry

KINDS = "model", "task", "metric"


def configure(parser: ArgumentParser) -> None:
    action = actions_of(parser)
    writing = action(new, "write an installable package that works as it is")
    writing.add_argument("name", help="small letters, digits and underscores")
    writing.add_argument("--kind", choices=KINDS, default="model", help="default: model")
    writing.add_argument("--dir", type=path, help="the package's folder (default: ./NAME)")
    checking = action(check, "run the checks that every model, task and metric must pass")
    checking.add_argument("name", help="an installed model, task or metric, or file.py:Name")


def new(args: Namespace) -> None:
    folder = args.dir or Path(args.name)
    for written in write_plugin(args.name, args.kind, folder, registry()):
        print(f"Wrote {written}")
    # With a slash, so that pip cannot take it for a name to download.
    place = folder if folder.is_absolute() else f"./{folder}"
    print(f"\nNext:\n  python -m pip install -e {shlex.quote(str(place))}")
    print(f"  bench plugin check {args.name}")


def check(args: Namespace) -> int:
    from ..testing import checks_for  # it imports NumPy, which `new` can do without

    checks = checks_for(args.name, registry())
    failures: list[str] = []
    for each in checks:
        failure = _failure(each)
        print(f"{'FAILED' if failure else 'ok':6}  {each.kind}: {each.name}", flush=True)
        if failure:
            explanation = "As above." if failure in failures else failure
            print(fill(explanation, 100, initial_indent=" " * 8, subsequent_indent=" " * 8))
            failures.append(failure)
    verdict = f"fails {len(failures)} of" if failures else "passes all"
    print(f"\n{args.name} {verdict} {plural(len(checks), 'check')}.")
    return 1 if failures else 0


def _failure(run: Callable[[], None]) -> str | None:
    from ..testing import ConformanceError

    try:
        run()
    except (BenchError, ConformanceError) as error:
        return str(error)
    except (Exception, SystemExit) as error:
        return f"{type(error).__name__}: {error}{_place(error)}"
    return None


def _place(error: BaseException) -> str:
    """The first line in the traceback that belongs to the plugin."""
    for frame, line in traceback.walk_tb(error.__traceback__):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in ("harness", "contextlib", "functools", "importlib", "pkgutil"):
            return f" ({frame.f_code.co_filename}, line {line})"
    return ""
