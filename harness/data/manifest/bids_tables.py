"""What the tables of a BIDS folder say about each participant, session and recording."""

import json
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from ...errors import BenchError, Problems
from ...io.tables import NoHeaderError, Table, read_table
from .cells import spelling
from .table import Levels

if TYPE_CHECKING:
    from mne_bids import BIDSPath

PARTICIPANT = "participant_id"

Cells = dict[str, str]


def is_bids(folder: Path) -> bool:
    marks = ("dataset_description.json", "participants.tsv", "sub-*/")
    return any(any(folder.glob(mark)) for mark in marks)


def read_tsv(path: Path, required: Sequence[str], encoding: str | None) -> Table:
    try:
        return read_table(path, header={*required}.issubset, encoding=encoding)
    except NoHeaderError as error:
        raise BenchError(f"{error} (BIDS requires {' and '.join(required)})") from error


class Tables:
    """A folder under `derivatives` takes the tables that it lacks from its study."""

    def __init__(self, root: Path, encoding: str | None, problems: Problems) -> None:
        above = (folder.parent for folder in (root, *root.parents) if folder.name == "derivatives")
        self.study = next(filter(is_bids, above), root)
        self._roots = list(dict.fromkeys([self.study, root]))
        self._encoding, self._problems = encoding, problems
        self._rows = cache(self._read)
        self._participants = self._rows("participants.tsv", PARTICIPANT, _label)
        self.columns = [*_overlaid(*self._participants.values())]

    def cells(self, name: "BIDSPath") -> Cells:
        """Where tables share a column, a recording's value overrides its session's, and so on."""
        subject, session = f"sub-{name.subject}", f"ses-{name.session}"
        parts = [subject, session] if name.session else [subject]
        sessions = self._rows(f"{subject}/{subject}_sessions.tsv", "session_id", _label)
        scans = self._rows(f"{'/'.join(parts)}/{'_'.join(parts)}_scans.tsv", "filename", _scan)
        return _overlaid(
            self._participants.get(_label(subject), {}),
            sessions.get(_label(session), {}),
            scans.get(_scan(name.basename), {}),
        )

    def why_missing(self, name: "BIDSPath", column: str) -> str:
        if self._participants and _label(name.subject) not in self._participants:
            return f"sub-{name.subject} has recordings, but is not in participants.tsv"
        return f"{name.basename}: no row of a sessions.tsv or scans.tsv gives its {column}"

    def other_participants(self, subjects: Collection[str]) -> list[str]:
        known = {*map(_label, subjects)}
        return [row[PARTICIPANT] for key, row in self._participants.items() if key not in known]

    def levels(self, column: str) -> Levels:
        """What participants.json says that the column's codes stand for."""
        paths = [path for root in self._roots if (path := root / "participants.json").exists()]
        try:
            described = json.loads(paths[-1].read_bytes())
            levels = {name.lower(): own for name, own in described.items()}[column]["Levels"]
            return {
                spelling(code): spelling(text if isinstance(text, str) else text["Description"])
                for code, text in levels.items()
            }
        except (AttributeError, LookupError, OSError, TypeError, ValueError):
            return {}  # they only spare the user --positive

    def _read(
        self, name: str, column: str, key: Callable[[str], Hashable]
    ) -> dict[Hashable, Cells]:
        """A table's rows, by the `key` of their cell in `column`."""
        rows: dict[Hashable, Cells] = {}
        for path in (root / name for root in self._roots):
            if not (path.exists() or path.is_symlink()):
                continue
            try:
                table = read_tsv(path, [column], self._encoding)
            except BenchError as error:
                self._problems.add(str(error))
                self._problems.raise_if_any()  # without it, every label might be missing
            own: dict[Hashable, Cells] = {}
            for row in table.rows:
                if own.setdefault(key(row.cells[column]), row.cells) != row.cells:
                    self._problems.add(
                        f"{name} row {row.number}: {row.cells[column]} is also on an earlier row, "
                        "with other values"
                    )
            rows |= {each: _overlaid(rows.get(each, {}), cells) for each, cells in own.items()}
        return rows


def _overlaid(*rows: Cells) -> Cells:
    """Each column's last value that is not missing. BIDS writes a missing one as n/a."""
    cells = [pair for row in rows for pair in row.items() if pair[0] != "filename"]
    filled = {column: cell for column, cell in cells if cell.lower() not in ("", "n/a")}
    return {column: filled.get(column, "") for column, _ in cells}


def _label(identifier: str) -> str:
    """One spelling for "sub-A1" and "a1"."""
    return identifier.lower().removeprefix("sub-").removeprefix("ses-")


def _scan(filename: str) -> tuple[str, ...]:
    """What a recording's name has in common with the names of its cleaned versions."""
    parts = PureWindowsPath(filename).stem.lower().split("_")
    return tuple(part for part in parts if not part.startswith(("desc-", "proc-")))
