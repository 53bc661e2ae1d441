"""`bench claims`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from textwrap import fill

from ..errors import BenchError, unknown
from ..escaping import visible
from ..leaderboard.claims import wording
from ..leaderboard.claims.judging import Judge
from ..leaderboard.claims.reading import CheckedClaim, read_claims
from ..leaderboard.claims.terminal import claim_text
from ..leaderboard.entry import Entry, current_entries
from ..leaderboard.folders import published_folders
from ..leaderboard.formats.terminal import WIDTH
from ..leaderboard.ledger import ledgers
from ..leaderboard.local import entries_by_board
from ..results.finding import find_runs, matches
from ..results.store import Store
from ..runner.parsing import split_names
from .common import add_json, add_published, note, path, print_json, registry


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "claims", nargs="*", metavar="CLAIM", help="names or globs, to print in full (default: all)"
    )
    parser.add_argument(
        "--task", default="all", help="only the claims about these tasks: names or globs"
    )
    parser.add_argument(
        "--results", type=path, metavar="DIR", help="also count your own runs in this folder"
    )
    add_published(parser)
    add_json(parser)
    parser.set_defaults(handler=claims)


def claims(args: Namespace) -> int:
    found, faults = read_claims(registry().claim_files)
    for line in (line for fault in faults for line in f"warning: {fault}".splitlines()):
        note(visible(line))
    chosen = _choose(found, split_names(args.claims), args.task)
    tasks = ",".join({task for each in chosen for task in each.tasks})
    published = ledgers(*published_folders(args.published), tasks=tasks)
    # Yours first: unlike a published copy, they have their predictions.
    entries = [*_own_entries(args, tasks), *(e for ledger in published for e in ledger.current)]
    judge = Judge(entries, [test for ledger in published for test in ledger.tests])
    findings = list(map(judge.claim, chosen))
    if args.json:
        print_json({"claims": [each.model_dump(mode="json") for each in findings]})
    else:
        for title, group in wording.in_groups(findings).items():
            print(f"{title}\n{'=' * len(title)}\n")
            for each in group:
                print(claim_text(each, in_full=bool(args.claims)), end="\n\n")
        print(fill(wording.summary(findings), WIDTH))
        if not args.claims:
            print("`bench claims CLAIM` adds its note, all its pairs, and its proxies' commands.")
    return 1 if faults else 0


def _choose(found: Sequence[CheckedClaim], names: Sequence[str], tasks: str) -> list[CheckedClaim]:
    known = [each.claim.name for each in found]
    for name in names:
        if not matches(name, *known):
            raise unknown("claim", name, known, "`bench claims` lists them.")
    registry().tasks.select(tasks)  # names the nearest, if it is misspelt
    named = [each for each in found if matches(",".join(names) or "all", each.claim.name)]
    if not (chosen := [each for each in named if matches(tasks, *each.tasks)]):
        raise BenchError(f"There is no {'such ' * bool(names)}claim about the task {tasks!r}.")
    return chosen


def _own_entries(args: Namespace, tasks: str) -> list[Entry]:
    if not args.results:
        return []
    if not args.results.is_dir():
        raise BenchError(f"There is no folder {args.results}.")
    boards = entries_by_board(find_runs(Store(args.results), tasks))
    return [entry for entries in boards.values() for entry in current_entries(entries)]
