"""Check a contribution, and print the ids of the rows it adds: `new_rows.py BEFORE AFTER`.

`build --check` cannot see a row that was rewritten together with its ledger. This can.
"""

import sys
from pathlib import Path

from harness.leaderboard.ledger import Ledger, ledgers
from harness.leaderboard.verify import changes
from harness.registry import installed


def main(before: Path, after: Path) -> None:
    problems, known = [], set()
    for old in ledgers(before):
        board = old.folder.relative_to(before)
        new = Ledger.open(after / board)
        known |= {entry.id for entry in old.entries}
        kept = new.history[: len(old.history)], new.tests[: len(old.tests)]
        if kept != (old.history, old.tests):
            problems.append(f"{board}: its past was changed. To withdraw a row, retract it.")
    added = [
        entry for ledger in ledgers(after) for entry in ledger.current if entry.id not in known
    ]
    for entry in added:
        if entry.record.external:
            continue  # it has no code here, and its board says so
        if changed := changes(entry, installed()):
            problems.append(f"{entry.id} was not computed by this code: {', '.join(changed)}.")
    if problems:
        sys.exit("\n".join(problems))
    for entry in added:
        print(entry.id)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
