"""`bench report paper`"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from textwrap import fill

from ..api.choose import one_task
from ..data.manifest.options import ManifestOptions
from ..errors import BenchError, unknown
from ..escaping import visible
from ..leaderboard.folders import home_entries, published_folders
from ..leaderboard.formats.terminal import WIDTH
from ..leaderboard.ledger import Ledger, ledgers
from ..leaderboard.local import describe_run
from ..results.run import Run
from ..runner.config import RunConfig
from ..runner.parsing import split_names
from ..runner.prepare import prepare
from ..specs.task import declared_tests
from .common import add_json, add_published, note, path, print_json, registry
from .run_options import add_corpus, add_options, config_of

REPORTED = 5


def configure(parser: ArgumentParser) -> None:
    add_corpus(parser, "--task")
    add = parser.add_argument
    add(
        "rows",
        nargs="*",
        metavar="ROW",
        help="models, row names or row ids; yours, else published (default: a whole board)",
    )
    add("--out", type=path, metavar="DIR", required=True, help="the folder to write")
    add("--protocol", help="default: the one that they were run under")
    add(
        "--name",
        nargs=2,
        action="append",
        default=[],
        dest="names",
        metavar=("ROW", "NAME"),
        help="what the paper calls a row",
    )
    add(
        "--metric",
        action="append",
        default=[],
        dest="metrics",
        metavar="NAME",
        help="the table's columns beside the main metric (default: the usual ones that fit)",
    )
    add(
        "--literature",
        type=_count,
        default=REPORTED,
        metavar="N",
        help=f"how many of the best reported results the table shows (default: {REPORTED})",
    )
    add("--force", action="store_true", help="overwrite files that were edited")
    add_options(parser, "test_on", "test_classes", "test_options", "data", "results")
    add_published(parser)
    add_json(parser)
    parser.set_defaults(handler=paper)


def paper(args: Namespace) -> None:
    from ..paper.folder import make_paper, write_folder  # it imports matplotlib
    from ..paper.selection import select

    config = config_of(args)
    runs, boards, protocol = _stored(config, args)
    published = (entry.run for board in boards for entry in board.entries)
    homes = home_entries([*runs, *published], config.store, args.published)
    selection = select(args.rows, runs, boards, protocol, args.names, homes)
    files, notes = make_paper(selection, split_names(args.metrics), args.literature)
    notes += write_folder(files, args.out, force=args.force)
    if not args.rows:
        unranked = (run for run in runs if run.unranked_because)
        notes += [f"Left out {describe_run(run)}: {run.unranked_because}." for run in unranked]
    if args.json:
        rows = {id_: selection.names[id_] for id_ in selection.entries}
        print_json({"folder": str(args.out), "rows": rows, "files": list(files), "notes": notes})
        return
    board = selection.board
    print(f"{board.task}, protocol {board.protocol}:")
    for id_ in selection.entries:
        print(
            visible(
                f"  {selection.names[id_]} ({id_}{', published' * (id_ in selection.published)})"
            )
        )
    print(fill(visible(f"Wrote to {args.out}: {', '.join(files)}."), WIDTH))
    for line in notes:
        note(visible(line))


def _stored(config: RunConfig, args: Namespace) -> tuple[list[Run], list[Ledger], str | None]:
    """The runs and boards to choose from, and the protocol that was asked for."""
    tasks, roots = registry().tasks, published_folders(args.published)
    reads_data = config.manifest or config.test_on or config.test_classes or config.test_options
    if reads_data or config.data or config.manifest_options != ManifestOptions():
        task, config = one_task(config)
        data = prepare(task, config.protocol, config.data)

        def is_of_the_data(run: Run) -> bool:
            is_same = run.record.identity.data_fingerprint == data.dataset.fingerprint
            return is_same and run.record.target == task.target

        runs = list(filter(is_of_the_data, config.store.runs(task.name)))
        boards = ledgers(*roots, tasks=task.name)
        boards = [board for board in boards if any(is_of_the_data(e.run) for e in board.entries)]
        if not (runs or boards):
            raise BenchError(
                f"{config.results} has no run of {task.name} with this data. Give the flags that "
                "it was run with."
            )
        return runs, boards, data.protocol.name
    name = args.task.strip().lower()
    is_a_name = name.replace("_", "").isalnum()
    runs = config.store.runs(name) if is_a_name else []
    boards = ledgers(*roots, tasks=name) if is_a_name else []
    if not (runs or boards):
        known = [*tasks.specs, *declared_tests(tasks), *(p.name for p in config.results.glob("*"))]
        if name not in known:
            raise unknown("task", name, known, "See `bench list tasks`.")
        raise BenchError(
            f"There is no run of {name} in {config.results}. Make one with `bench run`."
        )
    is_installed = config.protocol and name in tasks
    return (
        runs,
        boards,
        tasks[name].protocol(config.protocol).name if is_installed else config.protocol,
    )


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a whole number from 0 up")
    return int(text)
