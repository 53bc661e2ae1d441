"""Reading a table of predictions, which must hold every test sample once for each seed."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..data.manifest.cells import filled, read_names, spelling
from ..data.manifest.table import Findings, Manifest, ManifestRow, places
from ..errors import BenchError, listed, plural
from ..io.tables import NoHeaderError, read_table
from ..results.records import External, RunRecord
from .outputs import PREDICTION, probability_columns, read_outputs
from .splits import ID_PREFIX


@dataclass(frozen=True)
class ImportedPredictions:
    kind: External
    by_seed: list[dict[str, np.ndarray]]  # each test sample's output, by its id


def read_predictions(
    path: Path, record: RunRecord, every_id: Collection[str]
) -> ImportedPredictions:
    """`record` has the test samples. `every_id` has the others too, to detect a wrong split."""
    wanted = [PREDICTION, *probability_columns(record.target)]
    findings = Findings(_open(path, wanted))
    fold_of = {id_: fold for fold, truth in enumerate(record.truth) for id_ in truth.ids}
    ids = {row: row["id"].lower().removeprefix(ID_PREFIX) for row in findings.manifest.rows}
    # A column added to the exported table is empty for the samples that are never tested.
    untested = set(every_id) - fold_of.keys()
    rows = [r for r, id_ in ids.items() if id_ not in untested or any(map(r.cells.get, wanted))]

    _check_known(rows, ids, fold_of, untested, findings)
    by_seed = _by_seed(rows, findings)
    for seed, of_seed in by_seed.items():
        _check_each_once(of_seed, ids, fold_of, seed, findings)
    outputs, kind = read_outputs(rows, record.target, findings)
    findings.raise_if_any()
    output_of = dict(zip(rows, outputs, strict=True))
    return ImportedPredictions(
        kind, [{ids[row]: output_of[row] for row in each} for each in by_seed.values()]
    )


def _open(path: Path, wanted: Sequence[str]) -> Manifest:
    try:
        table = read_table(path, header=lambda names: "id" in names and bool({*names} & {*wanted}))
    except NoHeaderError as error:
        others = f", or {', '.join(wanted[1:])}" if wanted[1:] else ""
        raise BenchError(f"{error}\nIt needs the column id, and {wanted[0]}{others}.") from error
    rows = [ManifestRow(f"row {row.number}", row.cells) for row in table.rows]
    return Manifest(str(path), path.stem, path.parent, table.columns, rows)


def _check_known(
    rows: Sequence[ManifestRow],
    ids: Mapping[ManifestRow, str],
    fold_of: Mapping[str, int],
    untested: Collection[str],
    findings: Findings,
) -> None:
    for row in rows:
        with findings.at(row, "id"):
            filled(row["id"])
            if ids[row] in untested:
                raise BenchError("is of no test sample. Leave it out, or check --protocol")
            if ids[row] not in fold_of:
                raise BenchError("is unknown. Take the ids from `bench data splits`")
            if "fold" in row.cells and spelling(row["fold"]) != str(fold_of[ids[row]]):
                raise BenchError(
                    "is tested in another fold than the row says. Use the folds of "
                    "`bench data splits`, counted from 0, under the same --protocol"
                )


def _by_seed(rows: Sequence[ManifestRow], findings: Findings) -> dict[str, list[ManifestRow]]:
    """In the order of the seeds' numbers. A table without seeds has one, with no name."""
    if "seed" not in findings.manifest.columns or not rows:
        return {"": list(rows)}
    by_seed = defaultdict(list)
    for row, seed in read_names(rows, "seed", findings).items():
        by_seed[seed].append(row)
    return {seed: by_seed[seed] for seed in sorted(by_seed, key=lambda seed: (len(seed), seed))}


def _check_each_once(
    rows: Sequence[ManifestRow],
    ids: Mapping[ManifestRow, str],
    tested: Collection[str],
    seed: str,
    findings: Findings,
) -> None:
    rows_of = defaultdict(list)
    for row in rows:
        rows_of[ids[row]].append(row)
    of_seed = f" of seed {seed[:40]!r}" if seed else ""
    if repeated := [id_ for id_ in tested if len(rows_of[id_]) > 1]:
        where = [f"{ID_PREFIX}{id_} ({places(rows_of[id_])})" for id_ in repeated]
        advice = "" if seed else ". If they are of several seeds, add the column seed"
        findings.add(
            f"{plural(len(repeated), 'sample')}{of_seed} repeated: {listed(where)}{advice}"
        )
    if missing := [ID_PREFIX + id_ for id_ in tested if not rows_of[id_]]:
        findings.add(f"{plural(len(missing), 'test sample')}{of_seed} missing: {listed(missing)}")
