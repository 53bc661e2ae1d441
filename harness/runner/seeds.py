"""Fitting a deterministic model once a fold, and copying the result to its other seeds.

The model's word is not enough. One fold is also fitted with a second seed, and nothing is copied
unless all the stored seeds of every fold have predicted exactly the same.
"""

from collections import defaultdict
from collections.abc import Sequence

from ..results.records import UnitRecord
from ..results.run import Run, Unit
from ..results.store import Store

COPY_NOTE = "copied_from.txt"  # among a copy's artifacts


def units_to_fit(run: Run, missing: Sequence[Unit]) -> list[Unit]:
    """Those of the missing units that cannot be copied from others."""
    if not run.record.deterministic or seeds_differ(run):
        return list(missing)
    stored = _by_fold(run)
    first = {fold: (seed, fold) for seed, fold in sorted(missing, reverse=True)}
    fits = [unit for fold, unit in first.items() if fold not in stored]
    second_seed = [] if _is_checked(run) else [unit for unit in missing if unit not in fits][:1]
    return sorted(fits + second_seed)


def seeds_differ(run: Run) -> bool:
    return any(unit.output != units[0].output for units in _by_fold(run).values() for unit in units)


def copy_units(run: Run, wanted: Sequence[Unit], store: Store) -> list[Unit]:
    """Store those that can be copied, and return them. Each has the provenance of its one fit."""
    if seeds_differ(run) or not _is_checked(run):
        return []
    identity, stored, copied = run.record.identity, _by_fold(run), []
    for seed, fold in (unit for unit in wanted if unit[1] in stored):
        fitted = stored[fold][0]
        name = f"seed{fitted.seed}-fold{fold}"
        files = (file for file in store.folder(identity).glob(f"{name}/*") if file.is_file())
        artifacts = {file.name: file.read_text(encoding="utf-8") for file in files}
        copy = fitted.model_copy(update={"seed": seed, "key": identity.unit_key(seed, fold)})
        store.save_unit(identity, copy, {COPY_NOTE: f"{name}\n"} | artifacts)
        copied.append((seed, fold))
    return copied


def fitted_units(run: Run) -> list[UnitRecord]:
    """A unit for each fit that was made. A copy is known by having the provenance of its fit."""
    units = [unit for _, unit in sorted(run.units.items())]
    if not run.record.deterministic:
        return units
    return list({(unit.fold, unit.provenance): unit for unit in units}.values())


def _is_checked(run: Run) -> bool:
    return any(len(units) > 1 for units in _by_fold(run).values())


def _by_fold(run: Run) -> dict[int, list[UnitRecord]]:
    by_fold = defaultdict(list)
    for (_, fold), unit in sorted(run.units.items()):
        by_fold[fold].append(unit)
    return by_fold
