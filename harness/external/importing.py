"""Storing outside predictions as a run, which is then scored and ranked like any other."""

from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from ..digests import digest
from ..errors import BenchError
from ..model import Model
from ..registry import DISTRIBUTION, Selection, installed
from ..results.records import Provenance, RunRecord, UnitRecord
from ..results.run import Run
from ..results.store import Store
from ..runner.plan import make_plan
from ..runner.request import Request
from ..specs.model import ModelSpec
from ..specs.task import TaskSpec
from .hard_labels import scorable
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
    """Nothing is stored unless the whole table is sound."""
    if not (name := name.strip()):
        raise BenchError("The row needs a name.")
    # Planned like a model that reads nothing, it gets the very folds and truth of every other row.
    stand_in = ModelSpec(
        name=EXTERNAL,
        summary="",
        implementation=Model,
        inputs=(),
        deterministic=deterministic,
        extra_training_data=extra_training_data,
    )
    request = Request(protocol=protocol, name=name, data=data)
    (planned,) = make_plan([Selection(task, True)], [Selection(stand_in, True)], request).runs
    outside = read_predictions(table, planned.record, planned.examples.ids)
    outputs = {
        (seed, fold): [by_id[id_].tolist() for id_ in truth.ids]
        for seed, by_id in enumerate(outside.by_seed)
        for fold, truth in enumerate(planned.record.truth)
    }

    unknown = {"precision": "", "code": "", "engine": "", "libraries": {}}
    origin = {"implementation": EXTERNAL, "source": digest(name, list(outputs.values()))}
    identity = planned.record.identity.model_copy(update=unknown | origin)
    imported = {"identity": identity, "external": outside.kind, "seeds": len(outside.by_seed)}
    record = planned.record.model_copy(update={**imported, "modules": {}})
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
