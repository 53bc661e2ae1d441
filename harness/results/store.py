"""The results folder: TASK/PROTOCOL/MODEL-KEY/ holds `run.json` and a file for each unit."""

import json
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from ..atomic import write_atomically
from ..cache.files import locked
from ..digests import digest_bytes
from ..errors import BenchError
from .records import FORMAT, FailureRecord, Identity, RunRecord, UnitRecord
from .run import Run, Unit

ASKED = "asked.txt"
CHECKSUM = b',"checksum":'  # a unit's last key: the digest of all the bytes before it

R = TypeVar("R", RunRecord, UnitRecord, FailureRecord)


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root

    def folder(self, identity: Identity) -> Path:
        return (
            self.root / identity.task / identity.protocol / f"{identity.model}-{identity.key[:12]}"
        )

    def runs(self, task: str = "*") -> list[Run]:
        """Every stored run, or those of one task."""
        runs = []
        for path in sorted(self.root.glob(f"{task}/*/*/run.json")):
            if not (record := _read(path, RunRecord)):
                raise BenchError(f"{path} is damaged. Repeat its `bench run` to write it again.")
            runs.append(self._with_units(record, path.parent))
        return runs

    def load(self, record: RunRecord) -> Run:
        """The run with the units stored so far. A damaged unit counts as absent."""
        return self._with_units(record, self.folder(record.identity))

    def save_run(self, record: RunRecord) -> None:
        """A run that is already stored keeps its original digests of the source text."""
        path = self.folder(record.identity) / "run.json"
        if (stored := _read(path, RunRecord)) and stored.identity.key == record.identity.key:
            record = record.model_copy(update={"identity": stored.identity})
        write_atomically(path, record.model_dump_json())

    def history(self, task: str, protocol: str, model: str) -> list[RunRecord]:
        """The model's runs that have a stored unit, with the one last asked for at the end."""
        folders = sorted((self.root / task / protocol).glob(f"{model}-*"), key=_asked)
        begun = (folder for folder in folders if any(folder.glob("*.unit.json")))
        return [record for folder in begun if (record := _read(folder / "run.json", RunRecord))]

    def is_damaged(self, identity: Identity, unit: Unit) -> bool:
        return self._unit_file(identity, unit).exists() and not self._has(identity, unit)

    def mark_asked(self, identity: Identity) -> None:
        """Record the time of the request, so that undoing an edit makes the older run current."""
        write_atomically(self.folder(identity) / ASKED, datetime.now(UTC).isoformat())

    @contextmanager
    def claim(self, identity: Identity, unit: Unit) -> Iterator[Path | None]:
        """The unit's scratch folder, for this process alone. None if the unit is stored or claimed.

        The system ends a claim when its process dies, however it dies.
        """
        with self._locked(identity, unit, wait=False) as mine:
            if not mine or self._has(identity, unit):
                yield None
                return
            scratch = self._stem(identity, unit).with_suffix(".scratch")
            if scratch.is_symlink():  # a shared results folder must not redirect a model's writes
                scratch.unlink()
            scratch.mkdir(exist_ok=True)
            yield scratch
            with suppress(OSError):
                scratch.rmdir()  # if it holds nothing to resume from

    def wait_for(self, identity: Identity, unit: Unit, on_waiting: Callable[[], None]) -> bool:
        """Whether the unit is stored, once nobody is computing it."""
        with self._locked(identity, unit, wait=False) as free:
            if free:
                return self._has(identity, unit)
        on_waiting()
        with self._locked(identity, unit, wait=True):
            return self._has(identity, unit)

    def tidy(self, identity: Identity) -> None:
        """Remove what a process left that was killed just after it stored its unit."""
        for path in self.folder(identity).glob("*.lock"):
            if match := re.fullmatch(r"seed(\d+)-fold(\d+)", path.stem):
                self._clear_if_stored(identity, (int(match[1]), int(match[2])))

    def save_unit(self, identity: Identity, unit: UnitRecord, artifacts: Mapping[str, str]) -> None:
        stem = self._stem(identity, (unit.seed, unit.fold))
        for name, content in artifacts.items():
            write_atomically(stem / Path(name).name, content)
        # Last, because this file is what makes the unit count as done.
        write_atomically(stem.with_suffix(".unit.json"), _with_checksum(unit))
        stem.with_suffix(".failed.json").unlink(missing_ok=True)

    def save_failure(self, identity: Identity, failure: FailureRecord) -> None:
        path = self._stem(identity, (failure.seed, failure.fold)).with_suffix(".failed.json")
        write_atomically(path, failure.model_dump_json(indent=2))

    def _stem(self, identity: Identity, unit: Unit) -> Path:
        return self.folder(identity) / "seed{}-fold{}".format(*unit)

    def _unit_file(self, identity: Identity, unit: Unit) -> Path:
        return self._stem(identity, unit).with_suffix(".unit.json")

    def _has(self, identity: Identity, unit: Unit) -> bool:
        record = _read(self._unit_file(identity, unit), UnitRecord)
        return record is not None and record.key == identity.unit_key(*unit)

    @contextmanager
    def _locked(self, identity: Identity, unit: Unit, *, wait: bool) -> Iterator[bool]:
        try:
            with locked(self._stem(identity, unit).with_suffix(".lock"), wait=wait) as mine:
                yield mine
        finally:
            self._clear_if_stored(identity, unit)

    def _clear_if_stored(self, identity: Identity, unit: Unit) -> None:
        """Delete the scratch folder and the lock file, which is safe once the unit is stored."""
        if self._has(identity, unit):
            stem = self._stem(identity, unit)
            shutil.rmtree(stem.with_suffix(".scratch"), ignore_errors=True)
            with suppress(OSError):  # on Windows, while another process has it open
                stem.with_suffix(".lock").unlink()

    def _with_units(self, record: RunRecord, folder: Path) -> Run:
        # Failures are read first, since a failure's file is deleted after the result is written.
        failed = [_read(path, FailureRecord) for path in sorted(folder.glob("*.failed.json"))]
        units = {
            (unit.seed, unit.fold): unit
            for path in sorted(folder.glob("*.unit.json"))
            if (unit := _read(path, UnitRecord))
            and unit.key == record.identity.unit_key(unit.seed, unit.fold)
        }
        failures = {
            (failure.seed, failure.fold): failure
            for failure in failed
            if failure and (failure.seed, failure.fold) not in units
        }
        return Run(record, units, failures, _asked(folder))


def _asked(folder: Path) -> str:
    return (folder / ASKED).read_text(errors="ignore") if (folder / ASKED).exists() else ""


def _with_checksum(unit: UnitRecord) -> bytes:
    return _append_checksum(unit.model_dump_json().encode().removesuffix(b"}"))


def _append_checksum(head: bytes) -> bytes:
    return head + CHECKSUM + f'"{digest_bytes(head)}"}}'.encode()


def _read(path: Path, record_type: type[R]) -> R | None:
    """None if the file is absent or damaged."""
    try:
        raw = path.read_bytes()
        content = json.loads(raw)
        has_checksum = "checksum" in content
        if has_checksum and raw.rstrip() != _append_checksum(raw.rpartition(CHECKSUM)[0]):
            return None
        if content["format"] > FORMAT:
            raise BenchError(f"{path} has format {content['format']}: upgrade bench to read it.")
        if has_checksum:
            del content["checksum"]
        elif record_type is UnitRecord and content["format"] > 1:
            return None
        return record_type.model_validate(content)
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        return None
