"""`bench leaderboard`"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from itertools import chain
from pathlib import Path

from ..errors import BenchError, plural
from ..escaping import visible
from ..leaderboard import build as building
from ..leaderboard import publish as publishing
from ..leaderboard.folders import PUBLISHED, home_entries, published_boards, published_folders
from ..leaderboard.ledger import ledgers
from ..leaderboard.local import local_boards
from ..results.finding import find_runs, is_of
from ..results.run import Run
from ..results.store import Store
from .boards import not_ranked, print_local_boards, print_published_boards
from .common import (
    actions_of,
    add_json,
    add_published,
    note,
    path,
    print_json,
    print_table,
    registry,
)
from .run_options import add_options


def configure(parser: ArgumentParser) -> None:
    action = actions_of(parser)
    showing = action(show, "print the boards of your results, and the published ones")
    sending = action(publish, "copy finished runs into the published folder, and build")
    checking = action(verify, "list the published rows whose code has changed, or rerun one")
    drawing = action(site, "write your results as web pages, without publishing them")
    for command in (showing, sending, checking, drawing):
        command.add_argument("--task", default="all", help="names or globs, separated by commas")
    add_options(showing, "results")
    add_json(showing)
    drawing.add_argument("folder", type=path, help="where to write them")
    add_options(drawing, "results")
    add_options(sending, "results")
    sending.add_argument("--model", default="all", help="models or row names, likewise")
    checking.add_argument("row", nargs="?", help="the id of a row to compute again and compare")
    add_options(checking, "data")
    add_json(checking)
    generating = action(build, "generate the boards and the site from the published rows")
    generating.add_argument(
        "--check", action="store_true", help="write nothing; fail if a board is stale or edited"
    )
    retracting = action(retract, "take a row out of its ranking, and say why")
    retracting.add_argument("row", help="its id")
    retracting.add_argument("--reason", required=True)
    for command in (showing, checking):
        add_published(command)
    for command in (sending, generating, retracting):
        add_published(command, default=str(PUBLISHED))


def show(args: Namespace) -> None:
    runs, published = _stored(args), published_boards(args.published, args.task)
    if not runs and not published and args.task != "all":
        registry().tasks.select(args.task)  # names the nearest, if it is misspelt
    homes = home_entries(runs, Store(args.results), args.published)
    if args.json:
        boards = {"local": local_boards(runs, homes), "published": chain(*published.values())}
        document = {k: [board.model_dump(mode="json") for board in v] for k, v in boards.items()}
        print_json(document | {"not_ranked": not_ranked(runs)})
    elif runs or published:
        in_full = args.task != "all"
        print_local_boards(f"Your results, in {args.results}", runs, homes, literature=in_full)
        print_published_boards(published, in_full=in_full)
    else:
        print(f"There is nothing to show in {args.results}, and no such board is published.")


def site(args: Namespace) -> None:
    runs = _stored(args)
    for line in not_ranked(runs):
        note(visible(f"Not ranked: {line}."))
    if not (boards := local_boards(runs, home_entries(runs, Store(args.results)))):
        raise BenchError(f"No such run in {args.results} can be ranked. Make one with `bench run`.")
    if args.folder.is_file():
        raise BenchError(f"{args.folder} is a file. Name a folder.")
    building.write_local(args.folder, boards)
    print(f"Open {(args.folder / 'index.html').resolve().as_uri()}")


def publish(args: Namespace) -> int:
    stored = _stored(args)
    if not (chosen := [run for run in stored if is_of(run, args.model)]):
        raise BenchError(f"There is no such run in {args.results}. Make one with `bench run`.")
    root = args.published or PUBLISHED
    summary = publishing.publish(chosen, stored, root)
    refusals = [visible(f"Refused {line}.") for line in summary.refused]
    if not summary.published and not summary.unchanged:
        raise BenchError("\n".join([*refusals, "Nothing was published."]))
    for line in summary.published:
        print(visible(f"Published {line}."))
    for line in summary.unchanged:
        print(visible(f"Left {line}."))
    for line in refusals:
        note(line)
    building.build(root)
    return 1 if refusals else 0


def build(args: Namespace) -> int:
    root = args.published or PUBLISHED
    stale = building.build(root, check=args.check)
    if args.check and stale:
        note("\n".join(f"stale or edited: {path}" for path in stale))
        note("Run `bench leaderboard build`.")
        return 1
    print(f"{root} is up to date" + (f": {plural(len(stale), 'file')} changed." if stale else "."))
    return 0


def retract(args: Namespace) -> None:
    root = args.published or PUBLISHED
    notes = publishing.retract(args.row, args.reason, root)
    # Before the build, which another damaged row may stop.
    print(f"Retracted {args.row}.", *notes or ["Its board lists it, with the reason."])
    building.build(root)


def verify(args: Namespace) -> int:
    from ..leaderboard.verify import changes  # it imports the runner, which `show` can do without

    roots, plugins = published_folders(args.published), registry()
    if args.row:
        return _verify_row(args, roots)
    rows = [
        {"board": entry.board.folder, "id": entry.id, "changed": changes(entry, plugins)}
        for ledger in ledgers(*roots, tasks=args.task)
        for entry in ledger.current
    ]
    if not rows:
        raise BenchError(f"No such row is published in {' or '.join(map(str, roots))}.")
    if args.json:
        print_json({"rows": rows})
    else:
        cells = ([row["board"], row["id"], ", ".join(row["changed"]) or "nothing"] for row in rows)
        print_table(cells, ["board", "row", "changed since"])
    return 0


def _verify_row(args: Namespace, roots: list[Path]) -> int:
    from ..leaderboard.verify import rerun

    _, entry = publishing.find_row(args.row, *roots)
    result = rerun(entry, registry(), args.data)
    if args.json:
        print_json({"id": entry.id, **asdict(result)})
    else:
        for line in result.differences:
            print(visible(line))
        print(f"{entry.id} is {'NOT ' if result.differences else ''}reproduced.")
    return 1 if result.differences else 0


def _stored(args: Namespace) -> list[Run]:
    return find_runs(Store(args.results), args.task)
