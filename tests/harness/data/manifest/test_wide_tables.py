"""Tables of many features, and JSON that is no table of rows."""

import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from manifests import read

from harness.data.manifest.options import ManifestOptions
from harness.data.manifest.sources import open_manifest
from harness.errors import BenchError

VALUES = np.random.default_rng(0).normal(size=(150, 200)).round(6)
LABELS = ["control", "case"] * 75
WIDE = pd.DataFrame(VALUES).rename(columns="f{:03}".format).assign(label=LABELS)
LISTS = pd.DataFrame({"features": VALUES.tolist(), "label": LABELS})
MIXED = WIDE.iloc[:, 2:].assign(f000=VALUES[:, :2].tolist())
SAVERS = {
    "wide.csv": lambda path: WIDE.to_csv(path),
    "commas.csv": lambda path: WIDE.to_csv(path, sep=";", decimal=","),
    "wide.parquet": lambda path: WIDE.to_parquet(path, row_group_size=40),
    "lists.parquet": LISTS.to_parquet,
    "lists.json": lambda path: LISTS.to_json(path, orient="records"),
    "mixed.csv": MIXED.to_csv,
}


@pytest.mark.parametrize("name", SAVERS)
def test_every_number_arrives_in_its_place(tmp_path, name):
    SAVERS[name](tmp_path / name)
    dataset, _ = read(tmp_path / name)
    found = sorted(sample.inputs["features"].tolist() for sample in dataset.samples)
    assert found == sorted(VALUES.astype(np.float32).tolist())


def test_a_wide_table_takes_little_more_memory_than_its_file(tmp_path):
    WIDE.assign(text=["睡不着", ""] * 75).to_csv(path := tmp_path / "m.csv")
    open_manifest(str(path), ManifestOptions())  # for its imports
    tracemalloc.start()
    manifest = open_manifest(str(path), ManifestOptions())
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 3 * path.stat().st_size
    assert manifest.column("text") == ["睡不着", ""] * 75
    assert dict(manifest.rows[-1].cells)["f199"] == str(VALUES[-1, -1])


@pytest.mark.parametrize("indent", [0, 2])
@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "values"])
def test_json_of_another_shape_is_told_how_to_be_written(tmp_path, orient, indent):
    LISTS.head(3).to_json(tmp_path / "m.json", orient=orient, indent=indent)
    with pytest.raises(BenchError, match=r'JSON object.*orient="records"'):
        read(tmp_path / "m.json")


def test_an_item_that_is_no_object_is_named(tmp_path):
    (tmp_path / "m.json").write_text(json.dumps([{"text": "a", "label": "b"}, "c"]))
    with pytest.raises(BenchError, match="row 2: it is not one JSON object"):
        read(tmp_path / "m.json")
