"""`bench cache`"""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import Any

from ..cache.contents import KINDS, CacheEntry
from ..errors import plural, unknown
from ..settings import cache_dir
from .common import add_json, positive, print_json, print_table

Stored = Mapping[str, Sequence[CacheEntry]]  # by kind


def configure(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.set_defaults(handler=show)
    summary = "remove what can be made again; results and your own corpora stay"
    actions = parser.add_subparsers(metavar="[ACTION]")
    pruning = actions.add_parser("prune", help=summary, description=summary)
    expensive = " and ".join(name for name, kind in KINDS.items() if kind.expensive)
    pruning.add_argument(
        "kinds",
        nargs="*",
        metavar="KIND",
        help=f"{', '.join(KINDS)} (default: all but {expensive})",
    )
    pruning.add_argument(
        "--older-than", type=positive, metavar="DAYS", help="only what was made that long ago"
    )
    pruning.add_argument("--dry-run", action="store_true", help="only show what would go")
    pruning.add_argument(  # a default would undo a --json that came before `prune`
        "--json", action="store_true", default=SUPPRESS, help="print one JSON document"
    )
    pruning.set_defaults(handler=prune)


def show(args: Namespace) -> None:
    _report("stored", {name: kind.entries() for name, kind in KINDS.items()}, as_json=args.json)


def prune(args: Namespace) -> None:
    for name in args.kinds:
        if name not in KINDS:
            raise unknown("kind", name, KINDS, f"The kinds are {', '.join(KINDS)}.")
    names = args.kinds or [name for name, kind in KINDS.items() if not kind.expensive]
    chosen = {
        name: [
            entry
            for entry in KINDS[name].entries()
            if not args.older_than or entry.days_old >= args.older_than
        ]
        for name in names
    }
    if not args.dry_run:
        for name, entries in chosen.items():
            KINDS[name].prune(entries)
    _report("would be removed" if args.dry_run else "removed", chosen, as_json=args.json)


def _report(status: str, stored: Stored, *, as_json: bool) -> None:
    kinds: list[dict[str, Any]] = [
        {
            "kind": name,
            "entries": len(entries),
            "bytes": sum(entry.size for entry in entries),
            "cost": KINDS[name].cost,
        }
        for name, entries in stored.items()
    ]
    total = sum(kind["bytes"] for kind in kinds)
    if as_json:
        print_json({"folder": str(cache_dir()), "status": status, "bytes": total, "kinds": kinds})
        return
    print(f"{cache_dir()}: {_size(total)} {status}")
    if rows := [kind for kind in kinds if kind["entries"]]:
        print()
        print_table(
            (
                [row["kind"], row["entries"], _size(row["bytes"]), fill(row["cost"], 60)]
                for row in rows
            ),
            ["kind", "entries", "size", "to get it again"],
        )


def _size(count: int) -> str:
    for unit, size in {"TB": 1e12, "GB": 1e9, "MB": 1e6, "kB": 1e3}.items():
        if count >= size:
            return f"{count / size:.1f} {unit}"
    return plural(count, "byte")
