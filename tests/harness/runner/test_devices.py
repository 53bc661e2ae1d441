"""Choosing and using GPUs, with torch's answers about the hardware replaced."""

import os
import sys

import pytest
import torch

import toys
from harness import BenchError
from harness.models.devices import choose_device
from harness.runner.config import ExecutionOptions
from harness.runner.execute import execute
from harness.runner.resources import unit_device

CUDA_13 = ["sm_75", "sm_80", "sm_86", "sm_90a", "sm_100", "sm_120"]
P100, V100, L40, NEWER = (6, 0), (7, 0), (8, 9), (13, 0)


@pytest.fixture
def install(monkeypatch):
    def install(*gpus, built=CUDA_13, cuda="13.0"):
        answers = {
            "is_available": lambda: bool(gpus),
            "device_count": lambda: len(gpus),
            "get_arch_list": lambda: built,
            "get_device_capability": lambda device: gpus[torch.device(device).index or 0],
            "get_device_name": lambda device: "Old GPU",
        }
        for name, answer in answers.items():
            monkeypatch.setattr(torch.cuda, name, answer)
        monkeypatch.setattr(torch.version, "cuda", cuda)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)

    return install


@pytest.mark.parametrize(
    ("gpu", "build"),
    [
        (L40, {}),
        (V100, {"built": ["sm_70"]}),
        (NEWER, {"built": ["sm_120", "compute_120"]}),
        ((9, 4), {"built": ["gfx942"], "cuda": None}),
    ],
)
def test_auto_takes_a_gpu_that_torch_has_kernels_for(install, gpu, build):
    install(gpu, **build)
    assert choose_device("auto") == "cuda"


@pytest.mark.parametrize(
    ("gpus", "chosen"),
    [([V100], "cpu"), ([P100], "cpu"), ([NEWER], "cpu"), ([V100, L40], "cuda:1")],
)
def test_a_gpu_without_kernels_is_passed_over_aloud_and_refused_by_name(install, gpus, chosen):
    install(*gpus)
    with pytest.warns(UserWarning, match=f"Using {chosen}. torch .* no kernels for the Old GPU"):
        assert choose_device("auto") == chosen
    with pytest.raises(BenchError, match="no kernels"):
        choose_device("cuda")


def test_a_unit_that_was_given_a_gpu_does_not_fall_back_to_the_cpu(install):
    install()
    assert choose_device(unit_device(ExecutionOptions(executor="slurm"))) == "cpu"
    with pytest.raises(BenchError, match="no device 'cuda' here"):
        choose_device(unit_device(ExecutionOptions(executor="slurm", gpus=1)))


def test_the_cache_of_mps_is_emptied_after_each_unit(tmp_path, monkeypatch):
    emptied = []
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch.mps, "empty_cache", lambda: emptied.append(True))
    monkeypatch.setattr("gc.collect", lambda: 0)

    assert len(toys.run(tmp_path, seeds=1).attempted) == len(emptied) == 3


STICKY = """
import os, sys
from unittest.mock import MagicMock
import toys

class Sticky(toys.NearestMean):
    def fit(self, train, validation):
        self.context.curve.append({"process": os.getpid()})
        if self.context.seed == 0:
            sys.modules["torch"] = MagicMock()  # in which CUDA has started
        if isinstance(sys.modules.get("torch"), MagicMock):
            raise RuntimeError("CUDA error: device-side assert triggered")
        super().fit(train, validation)
"""


@pytest.mark.parametrize("isolated", [True, False])
def test_no_unit_runs_in_a_process_after_a_cuda_error(tmp_path, monkeypatch, isolated):
    (tmp_path / "sticky.py").write_text(STICKY)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "torch", torch)  # to have it put back
    planned = toys.plan(of=toys.model("sticky:Sticky"), protocol="official", seeds=3)
    [result] = execute([planned], ExecutionOptions(results=tmp_path), isolated=isolated)

    assert result.failed == [(0, 0)]
    [process] = {unit.curve[0]["process"] for unit in result.run.units.values()}
    assert process != os.getpid()
