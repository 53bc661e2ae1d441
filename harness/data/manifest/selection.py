"""Keeping the rows of the chosen classes, before any of their files is read."""

from collections import Counter
from dataclasses import replace

from ...errors import BenchError, listed
from ..classes import parse_classes
from .cells import spelling
from .options import ManifestOptions
from .table import Manifest


def keep_classes(manifest: Manifest, options: ManifestOptions) -> Manifest:
    column = options.column("label")
    if not options.classes or column not in manifest.columns:  # `find_columns` reports that
        return manifest
    if options.kind == "regression":
        raise BenchError("--regression has no classes: leave out --classes.")
    classes = parse_classes(options.classes)
    labels = [*map(spelling, manifest.column(column))]
    counts = Counter(sorted(labels))
    if absent := [label for label in classes if label not in counts]:
        advice = " Merged classes need a name, as in ad=A+F." * any("+" in each for each in absent)
        raise BenchError(
            f"--classes names {listed([*map(repr, absent)])}, but {column} in {manifest.source} "
            f"holds only {listed([*map(repr, counts)])}.{advice}"
        )
    rows = [row for row, label in zip(manifest.rows, labels, strict=True) if label in classes]
    note = f"--classes keeps {len(rows)} of {len(labels)} samples."
    if others := [f"{label!r} ({n})" for label, n in counts.items() if label not in classes]:
        note += f" Left out: {listed(others)}."
    return replace(manifest, rows=rows, notes=(*manifest.notes, note))
