"""What the training loop offers every network: resuming, both parts, and half precision."""

import numpy as np
import pytest

from harness import Recipe
from harness.models.training.resuming import EpochFile
from harness.registry import installed
from harness.specs.base import reference
from harness.testing import Trial

NETWORKS = {
    reference(spec.implementation): spec
    for spec in reversed(installed().models.specs.values())
    if issubclass(spec.params, Recipe)
}
every_architecture = pytest.mark.parametrize(
    "spec",
    [
        pytest.param(spec, id=spec.name, marks=[] if spec.name == "darts" else pytest.mark.slow)
        for spec in NETWORKS.values()
    ],
)


@every_architecture
def test_it_resumes_bit_for_bit(spec, tmp_path, monkeypatch):
    monkeypatch.setattr(EpochFile, "is_due", lambda self: True)
    trial = Trial(spec, epochs=3)

    def fit(scratch, stop_at=None):
        def progress(done, at_most):
            steps.append(done)
            if len(steps) == stop_at:
                raise KeyboardInterrupt

        model, steps = trial.new_model(), []
        model.context.scratch, model.context.progress = scratch, progress
        return trial.predict(model=trial.fit(model)).tolist(), model.context.curve, len(steps)

    *clean, steps = fit(None)
    with pytest.raises(KeyboardInterrupt):
        fit(tmp_path, stop_at=steps - 2)
    *resumed, steps_left = fit(tmp_path)

    assert resumed == clean
    assert steps_left < steps


@every_architecture
@pytest.mark.parametrize("train_on", ["both", "train_then_both"])
def test_it_may_train_on_both_parts(spec, train_on):
    trial = Trial(spec, train_on=train_on, patience=None, schedule="cosine", stages=[{}])
    assert not np.array_equal(
        trial.predict(), Trial(spec, **trial.overrides | {"train_on": "train"}).predict()
    )
    assert "validation_loss" not in trial.fitted.context.curve[-1]


@every_architecture
def test_half_precision_changes_little(spec):
    # Rounding can tip a search of two steps towards other cells, which are another network.
    same = {"architecture_lr": 1e-30} if "architecture_lr" in spec.params.model_fields else {}
    half, single = (Trial(spec, precision=p, **same).predict() for p in ("bfloat16", "float32"))
    np.testing.assert_allclose(half, single, atol=0.1, rtol=0.05)
