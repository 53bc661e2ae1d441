"""Small manifests, as lists of rows, and what the reader makes of them."""

import csv

import numpy as np

from harness.data.folds import make_folds
from harness.data.loading import load_dataset
from harness.data.manifest.options import ManifestOptions
from harness.data.manifest.task import manifest_task


def posts(count=20, **columns):
    """Two posts an author, and authors of alternating classes. `columns` are functions of a row."""
    columns = {
        "id": lambda n: f"p{n}",
        "text": lambda n: f"café, post {n}; {'sad' if n // 2 % 2 else 'glad'}",
        "label": lambda n: "depressed" if n // 2 % 2 else "control",
        "group": lambda n: n // 2,
    } | columns
    return table(count, **columns)


def table(count, **columns):
    return [{name: cell(n) for name, cell in columns.items() if cell} for n in range(count)]


def prose(seed, words=24):
    """A text that shares next to nothing with that of another seed."""
    return " ".join(f"w{word}" for word in np.random.default_rng(seed).integers(0, 5000, words))


def group_count(dataset):
    return len(set(dataset.groups))


def fold_sizes(dataset):
    return [len(fold.test) for fold in make_folds(dataset, dataset.task.protocol())]


def write_csv(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as file:
        writer = csv.DictWriter(file, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def read(source, protocol=None, **options):
    """The dataset, and the notes as one text."""
    own = manifest_task(str(source), ManifestOptions(**options), protocol)
    return load_dataset(own.spec, own.spec.protocol(own.protocol), own.folder), " ".join(own.notes)
