"""A manifest as an ordinary task."""

import re
import unicodedata
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...io.text import WESTERN
from ...specs.task import Corpus, TaskSpec
from ..samples import Sample
from .columns import find_columns
from .giveaways import check_features, how_recorded, recording_caveats
from .inputs import harmonised, read_inputs
from .labels import read_labels
from .options import ManifestOptions
from .rows import sample_rows
from .soundtracks import with_soundtracks
from .sources import open_manifest
from .split import plan_split
from .table import Findings

_LONGEST_NAME = 60


@dataclass(frozen=True)
class ManifestTask:
    spec: TaskSpec
    folder: Path  # the data path to run it with
    protocol: str | None  # the protocol to run it with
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
    columns = with_soundtracks(rows, columns, options, findings)
    as_recorded = read_inputs(rows, columns, options, findings)
    inputs = harmonised(as_recorded, columns, findings)
    labels = read_labels(rows, columns.by_role["label"], options, findings)
    split = plan_split(as_recorded, columns, labels, options, protocol, findings)
    check_features(inputs, columns, labels, split.units, options, findings)
    findings.raise_if_any()
    recorded = how_recorded(as_recorded, columns)
    telling = recording_caveats(recorded, labels, split.units, findings)

    samples = [
        Sample(
            inputs[row],
            labels.by_row[row],
            group=str(split.groups[row]),
            tie=split.copies.get(row),
            recording=recorded[row],
            person=split.people.get(row),
            name=next((row[column] for column in columns.naming if row[column]), ""),
            split=split.parts.get(row),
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
        protocols=(split.protocol,),
        loader=lambda folder: samples,
        demographics=bool(columns.attributes),
        infer_groups=False,
        caveats=(*split.caveats, *telling),
    )
    notes = [*dict.fromkeys(findings.notes)]  # a video is read for its sound too
    return ManifestTask(spec, manifest.folder, split.answers(protocol), notes)


def _task_name(manifest_name: str, taken: Container[str]) -> str:
    plain = unicodedata.normalize("NFKD", manifest_name).encode("ascii", "ignore").decode()
    name = "_".join(["own", *re.findall(r"[a-z0-9]+", plain.lower())])[:_LONGEST_NAME]
    while name in taken:
        name += "_"
    return name
