"""Storing outside predictions as a run, which is then scored and ranked like any other."""

from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from ..digests import digest
from ..errors import BenchError
from ..registry import DISTRIBUTION, installed
from ..results.hard_labels import scorable
from ..results.records import Provenance, RunRecord, UnitRecord
from ..results.run import Run
from ..results.store import Store
from ..runner.prepare import prepare
from ..specs.task import TaskSpec
from .table import read_predictions

EXTERNAL = "external"


def import_run(
    table: Path,
    task: TaskSpec,
    name: str,
    store: Store,
    *,
    protocol: str | None = None,
    data: Path | None = None,
    deterministic: bool = False,
    extra_training_data: str = "",
) -> Run:
    """Nothing is stored unless the whole table is valid."""
    if not (name := name.strip()):
        raise BenchError("The row needs a name.")
    prepared = prepare(task, protocol, data)
    identity = prepared.identity(
        transcripts=None,
        model=EXTERNAL,
        implementation=EXTERNAL,
        inputs=(),
        profile="paper",
        parameters={},
        precision="",
        source="",
        engine="",
        libraries={},
    )
    record = prepared.record(
        identity=identity,
        name=name,
        overrides={},
        backbones=[],
        extra_training_data=extra_training_data,
        floor=False,
        deterministic=deterministic,
        seeds=1,
    )
    imported = read_predictions(table, record, prepared.dataset.ids)
    outputs = {
        (seed, fold): [by_id[id_].tolist() for id_ in truth.ids]
        for seed, by_id in enumerate(imported.by_seed)
        for fold, truth in enumerate(prepared.truth)
    }
    # It has no code, so its key covers its predictions.
    identity = identity.model_copy(update={"source": digest(name, list(outputs.values()))})
    record = record.model_copy(
        update={"identity": identity, "external": imported.kind, "seeds": len(imported.by_seed)}
    )
    _check_rankable(record)
    provenance = _provenance()
    for (seed, fold), output in outputs.items():
        key = identity.unit_key(seed, fold)
        unit = UnitRecord(
            key=key, seed=seed, fold=fold, output=output, curve=[], provenance=provenance
        )
        store.save_unit(identity, unit, {})
    store.save_run(record)  # last, so that an interrupted import leaves no run
    return store.load(record)


def _check_rankable(record: RunRecord) -> None:
    if not scorable(record, [installed().metrics[record.main_metric]]):
        raise BenchError(
            f"{record.identity.task} is ranked by {record.main_metric}, which labels alone cannot "
            "give. Import the probabilities."
        )


def _provenance() -> Provenance:
    """All that is known is when it was imported. No board shows its cost."""
    return Provenance(
        bench=version(DISTRIBUTION),
        commit=None,
        python="",
        system="",
        processor="",
        device=EXTERNAL,
        threads=0,
        started=datetime.now(UTC).isoformat(timespec="microseconds"),  # the later import must win
        seconds=0,
        peak_memory=0,
        peak_gpu_memory=None,
    )
