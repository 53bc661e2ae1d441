"""Whether a published row is current, and whether the installed code reproduces it."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..data.manifest.options import ManifestOptions
from ..errors import BenchError
from ..registry import Registry
from ..results.records import Identity, RunRecord
from ..runner.config import RunConfig
from ..runner.execute import execute
from ..runner.external import external_task
from ..runner.parameters import describe
from ..runner.plan import plan_pair
from ..specs.external import PROTOCOL_VERSION, Side
from ..specs.model import merge, nested
from ..specs.task import TaskSpec
from ..tuning.search import plan_search
from ..tuning.tune import execute_search
from .command import transcriber
from .entry import Entry, from_manifest
from .row_file import same_score, scrubbed, with_precision_of

REVISION = re.compile(r"@[0-9a-f]{32,}")


@dataclass(frozen=True)
class Rerun:
    published: list[float]  # each seed's score under the main metric
    repeated: list[float]
    differences: list[str]  # empty if the row is reproduced


def changes(entry: Entry, plugins: Registry) -> list[str]:
    """What differs now from when the row was computed. It needs no corpus and no network.

    Code and libraries are not compared: a model declares a new version when it predicts otherwise.
    The data is part of the row's board, and `rerun` compares it with the corpus at hand.
    """
    identity = entry.record.identity
    if entry.record.external:
        return ["unknown: it is external"]
    if identity.model not in plugins.models:
        return ["its model is not installed"]
    model = plugins.models[identity.model]
    overrides = nested(entry.record.overrides)
    try:
        members = model.member_choice(overrides)
    except BenchError:
        return ["one of its members is not installed"]
    trained_on = entry.record.pairing.source.task if entry.record.pairing else identity.task
    params = model.resolve(trained_on, identity.profile, members, language=identity.language)
    params = params.given(identity.inputs)
    parameters, tuning = merge(scrubbed(describe(params)), overrides), entry.record.tuning
    if tuning:
        parameters = tuning.applied_to(parameters)
    stored = merge(overrides, identity.parameters)  # `Params.stored` may omit an override
    same = {
        "version": model.composed(params).version == identity.version,
        "parameters": _unpinned(parameters) == _unpinned(stored),
        "protocol": _has_same_protocol(entry.record, plugins),
    }
    return [name for name, unchanged in same.items() if not unchanged]


def _has_same_protocol(record: RunRecord, plugins: Registry) -> bool:
    if pairing := record.pairing:
        is_current = record.identity.protocol_version == PROTOCOL_VERSION
        return (
            is_current
            and _is_current(pairing.source, plugins)
            and _is_current(pairing.test, plugins)
        )
    return _is_current(record.identity, plugins)


def _is_current(used: Identity | Side, plugins: Registry) -> bool:
    if used.task not in plugins.tasks:  # a manifest, or another package's task
        return True
    try:
        protocol = plugins.tasks[used.task].protocol(used.protocol)
    except BenchError:
        return False
    return protocol.version == used.protocol_version


def rerun(entry: Entry, plugins: Registry, data: Path | None = None) -> Rerun:
    """Compute the row again, in an empty store so that no stored unit can stand in for it."""
    record, identity = entry.record, entry.record.identity
    if record.external:
        raise BenchError(f"{entry.id} is external: its predictions were imported, not computed.")
    checkpoint = transcriber(identity.transcripts or "")
    given = [record.overrides, checkpoint, record.tuning and record.tuning.search]
    if "local@" in json.dumps(given) or (identity.transcripts and not checkpoint):
        raise BenchError(f"{entry.id} was run with its publisher's own files, so cannot be rerun.")
    config = RunConfig(
        protocol=identity.protocol,
        profile=identity.profile,
        seeds=len(entry.run.seeds),
        set=record.overrides,
        data=data,
        transcriber=checkpoint,
    )
    model, (task, config) = plugins.models[identity.model], _task(record, config, plugins)
    (planned,) = plan_pair(task, model, config)
    now = planned.preview.identity
    if (now.data_fingerprint, now.folds) != (identity.data_fingerprint, identity.folds):
        raise BenchError(f"The data or the folds here are not those that {entry.id} was run on.")
    with TemporaryDirectory() as folder:
        threads = entry.run.units[0, 0].provenance.threads
        options = config.replace(results=Path(folder), threads=threads)
        if tuning := record.tuning:
            search = plan_search(task, model, config, tuning.trials, tuning.ranges)
            if not (row := execute_search(search, options).row):
                return Rerun(entry.scores, [], ["every trial failed in some fold"])
            run = row.run
        else:
            run = execute([planned], options)[0].run
    if run.failures:
        errors = dict.fromkeys(f"a unit failed: {each.error}" for each in run.failures.values())
        return Rerun(entry.scores, [], list(errors))
    again = Entry.of(run if entry.stored_summary else with_precision_of(entry.run, run))
    before, after = entry.summary.scores, dict(again.summary.scores)
    if entry.stored_summary and not entry.stored_summary.chance:
        after.pop("auroc", None)  # format 1 stored it over pooled folds
    differences = [
        f"{name} of seed {seed} was {old} and is now {new}"
        for name in before
        if name in after
        for seed, (old, new) in enumerate(
            zip(before[name].per_seed, after[name].per_seed, strict=True)
        )
        if not same_score(old, new)
    ]
    return Rerun(entry.scores, again.scores, differences)


def _task(record: RunRecord, config: RunConfig, plugins: Registry) -> tuple[TaskSpec, RunConfig]:
    if not (pairing := record.pairing) or from_manifest(record):
        return plugins.tasks[record.identity.task], config
    source, test = pairing.source, pairing.test
    asked = config.replace(
        manifest_options=ManifestOptions(
            classes=source.asked_classes, positive=pairing.asked_positive
        ),
        test_on=plugins.tasks[test.task],
        test_classes=test.asked_classes,
    )
    return external_task(plugins.tasks[source.task], asked)


def _unpinned(parameters: dict[str, Any]) -> str:
    return REVISION.sub("", json.dumps(parameters, sort_keys=True))
