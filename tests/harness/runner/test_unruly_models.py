"""Models that are edited while they run, print, or import torch late."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import toys
from harness import UnavailableError
from harness.runner.unit import compute

SOURCE = """
import numpy as np
from harness import Model, cached_features

def feature(value):
    return np.array(0.25)

class Mine(Model):
    def fit(self, train, validation):
        {fit}

    def predict(self, inputs):
        return np.array([[self.p, 1 - self.p]] * len(inputs))
"""


@pytest.fixture
def module(tmp_path, monkeypatch):
    """The path of a module named `unruly`."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}{os.pathsep}{Path(toys.__file__).parent}")
    yield tmp_path / "unruly.py"
    sys.modules.pop("unruly", None)


def in_a_new_process(code):
    done = subprocess.run([sys.executable, "-B", "-c", code], capture_output=True, check=True)
    return json.loads(done.stdout)


def test_a_model_edited_after_planning_fails_rather_than_take_the_old_key(module):
    module.write_text(SOURCE.format(fit="self.p = 0.9"))
    job = toys.plan(of=toys.model("unruly:Mine")).job(0, 0)
    module.write_text(SOURCE.format(fit="self.p = 0.2"))

    assert "source changed" in compute(job)[0].error


def test_old_code_stores_no_features_under_the_key_of_new_code(module):
    module.write_text(SOURCE.format(fit="pass"))
    edit = "p = pathlib.Path(unruly.__file__); p.write_text(p.read_text().replace('25', '75'))"
    show = "print(unruly.cached_features(unruly.feature, ['a'])[0])"

    assert (
        in_a_new_process(f"import pathlib, time, unruly; time.sleep(0.05); {edit}; {show}") == 0.25
    )
    assert in_a_new_process(f"import unruly; {show}") == 0.75


def test_torch_is_seeded_even_if_the_model_imports_it_while_fitting(module):
    module.write_text(SOURCE.format(fit="import torch; self.p = torch.rand(1).item()"))
    first, second = in_a_new_process(
        "import toys; from harness.runner.unit import compute;"
        "job = toys.plan(of=toys.model('unruly:Mine')).job(0, 0);"
        "print([compute(job)[0].output for _ in range(2)])"
    )
    assert first == second


def test_a_syntax_error_names_the_file(module):
    module.write_text("def (")
    with pytest.raises(UnavailableError, match=r"unruly\.py is broken"):
        toys.plan(of=toys.model("unruly:Mine"))


class Chatty(toys.NearestMean):
    def fit(self, train, validation):
        print("epoch 1")
        self.context.curve.append({"loss": 1.0, "ratio": np.nan})
        super().fit(train, validation)


def test_prints_stay_out_of_standard_output_and_a_nan_in_the_curve_costs_no_unit(tmp_path, capsys):
    result = toys.run(tmp_path, of=toys.model(Chatty), protocol="official")

    assert result.run.units[0, 0].curve[0] == {"loss": 1.0}
    assert capsys.readouterr().out == ""
