"""A manifest as an ordinary task."""

import re
import unicodedata
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...io.text import WESTERN
from ...specs.protocol_name import parse_protocol
from ...specs.task import Corpus, Protocol, TaskSpec
from ..dialogues import NAMES
from ..samples import Sample
from .columns import Columns, find_columns
from .inputs import read_inputs
from .labels import Labels, read_labels
from .options import ManifestOptions
from .partition import (
    FOLDS,
    Part,
    check_cross_validation,
    check_given_split,
    read_groups,
    read_parts,
)
from .rows import sample_rows
from .sources import open_manifest
from .table import Findings, ManifestRow

STRICT = Protocol(
    name="strict",
    summary=f"stratified {FOLDS}-fold, with each group and all copies of a sample together",
    scheme="k_fold",
    folds=FOLDS,
)
GIVEN = Protocol(name="given", summary="the manifest's split column", scheme="official_split")

_LONGEST_NAME = 60


@dataclass(frozen=True)
class ManifestTask:
    spec: TaskSpec
    folder: Path  # the data path to run it with
    notes: Sequence[str]  # how the manifest was understood, for the user to check


def manifest_task(
    source: str,
    options: ManifestOptions,
    protocol: str | None = None,
    *,
    taken: Container[str] = (),
) -> ManifestTask:
    """Read all of a manifest, and check it for `protocol`. The task's name is none of `taken`."""
    manifest = open_manifest(source, options)
    findings = Findings(manifest)
    if manifest.encoding == WESTERN and not options.encoding:
        findings.notes.append("The file was read as Windows-1252; --encoding changes that.")
    columns = find_columns(manifest, options, findings)
    rows = sample_rows(manifest, columns, findings)
    inputs = read_inputs(rows, columns, options, findings)
    labels = read_labels(rows, columns.by_role["label"], options, findings)
    _check_features(rows, columns, labels, options, findings)
    groups, parts = _partition(inputs, columns, labels, protocol, findings)
    findings.raise_if_any()

    samples = [
        Sample(
            inputs[row],
            labels.by_row[row],
            group=groups.get(row),
            split=parts.get(row),
            origin=f"{source} {row.place}",
            attributes={name: row[name] for name in columns.attributes},
        )
        for row in rows
    ]
    name = _task_name(manifest.name, taken)
    spec = TaskSpec(
        name=name,
        summary="Your own corpus",
        corpus=Corpus(name=name, title="your own corpus", access="own", language=options.language),
        inputs=(*columns.inputs, *columns.dialogue_inputs),
        target=labels.target,
        main_metric="f1_macro" if labels.target.classes else "rmse",
        protocols=(GIVEN if parts else STRICT,),
        loader=lambda folder: samples,
    )
    return ManifestTask(spec, manifest.folder, findings.notes)


def _partition(
    inputs: Mapping[ManifestRow, Mapping[str, Any]],
    columns: Columns,
    labels: Labels,
    protocol: str | None,
    findings: Findings,
) -> tuple[Mapping[ManifestRow, str], Mapping[ManifestRow, Part]]:
    rows, column = list(inputs), columns.by_role
    groups = read_groups(rows, column["group"], findings) if "group" in column else {}
    if not groups:
        findings.notes.append(
            "There is no group column, so the split is not by speaker. If a person has several "
            "samples, the scores will be too high: say who it is with --group-column."
        )
    links = {"group": groups} | {
        kind: {row: own[kind] for row, own in inputs.items() if kind in own}
        for kind in NAMES
        if column.get(kind) not in (None, column.get("group"))
    }
    if "split" not in column or parse_protocol(protocol or "")[0] == STRICT.name:
        check_cross_validation(links, labels, findings)
        return groups, {}
    parts = read_parts(rows, column["split"], findings)
    check_given_split(parts, links, labels, findings)
    return groups, parts


def _check_features(
    rows: Sequence[ManifestRow],
    columns: Columns,
    labels: Labels,
    options: ManifestOptions,
    findings: Findings,
) -> None:
    """Refuse a feature that repeats the label, id or group, unless asked for by name."""
    originals = [
        columns.by_role[role] for role in ("label", "id", "group") if role in columns.by_role
    ]
    named = {name.lower() for name in options.features}
    for feature in (name for name in columns.features if name not in named):
        copied = [name for name in originals if all(row[feature] == row[name] for row in rows)]
        pairs = {(row[feature], label) for row, label in labels.by_row.items()}
        if len(pairs) == len({cell for cell, _ in pairs}) == len(labels.rows_by_class) > 1:
            copied.append(columns.by_role["label"])  # under other codes
        if copied:
            findings.add(
                f"the feature {feature} only repeats {copied[0]}: remove the column, or list the "
                "features with --features"
            )


def _task_name(manifest_name: str, taken: Container[str]) -> str:
    plain = unicodedata.normalize("NFKD", manifest_name).encode("ascii", "ignore").decode()
    name = "_".join(["own", *re.findall(r"[a-z0-9]+", plain.lower())])[:_LONGEST_NAME]
    while name in taken:
        name += "_"
    return name
