"""Every registered architecture can be saved and explained. All but a few are slow."""

import zipfile
from pathlib import Path

import numpy as np
import pytest
from saving import fit_and_load, task_for

from harness.explain.explanation import explain
from harness.explain.page import render
from harness.explain.subject import Subject
from harness.registry import installed
from harness.saved import training
from harness.saved.report import PredictionReport
from harness.specs.base import reference
from harness.testing import Trial
from harness.testing.trial import NUMBER

MODELS = installed().models
SAVABLE = [spec for spec in MODELS.specs.values() if not spec.transductive]
FIRST_PRESETS = {reference(spec.implementation): spec.name for spec in reversed(SAVABLE)}
QUICK = {"majority", "tfidf_logreg"}
# Presets that share an implementation, but hold another estimator or attend in another way.
OTHER_PARTS = {"dwt_kmeans_mlp", "dwt_random_forest", "symlet_gbm", "ot_coattention_deep", "xlnet"}


def contents(folder):
    for path in folder.iterdir():
        if path.suffix == ".skops":
            with zipfile.ZipFile(path) as archive:
                yield from map(archive.read, archive.namelist())
        else:
            yield path.read_bytes()


@pytest.mark.parametrize("target", [None, NUMBER], ids=["default", "number"])
@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[] if name in QUICK else pytest.mark.slow)
        for name in sorted({*FIRST_PRESETS.values(), *QUICK, *OTHER_PARTS})
    ],
)
def test_round_trip(name, target, tmp_path, monkeypatch):
    spec = MODELS[name]
    if target and "regression" not in spec.targets:
        pytest.skip("it only classifies")
    originals, save = [], training.save_model
    monkeypatch.setattr(training, "save_model", lambda *a: originals.append(a[1]) or save(*a))
    task = task_for(spec, target)

    saved = fit_and_load(spec, tmp_path / "model", task)

    unseen = Trial(spec, target).test
    assert np.allclose(saved.predict(unseen), originals[0].predict(unseen), atol=1e-6)
    kinds = {path.suffix for path in (tmp_path / "model").iterdir()}
    assert kinds <= {".json", ".skops", ".safetensors", ".wav", ".mp4"}
    assert "probes.json" in saved.card.files
    texts = [sample.inputs.get("text", "") for sample in task.loader(None)]
    private = [str(tmp_path.parent), str(Path.cwd()), *(t for t in texts if len(t.split()) > 5)]
    for content in contents(tmp_path / "model"):
        assert not [secret for secret in private if secret.encode() in content]

    first = {name: column[0] for name, column in unseen.columns.items()}
    found = explain(Subject(saved, first), samples=8, steps=4)
    assert bool(found.lime) == bool(first.keys() & {"text", "spoken"})
    assert found.bands.keys() == first.keys() & {"audio", "eeg"}
    if hasattr(saved.model, "network") and found.lime:
        assert found.word_gradients.any()
    assert "no diagnosis" in render(
        PredictionReport(saved.card, ["a"], saved.predict(unseen)[:1], []), [found]
    )
    assert all(picture.ticks for picture in found.pictures) or "mfcc" in name
