import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import harness
from harness.cache.input_digest import digest_input
from harness.data.modalities import MODALITIES
from harness.errors import BenchError

CUTTABLE = [name for name, modality in MODALITIES.items() if modality.cut]

MOTION = """
from typing import NamedTuple
from .modality import Length

class Clip(NamedTuple):
    digest: str

MODALITIES["motion"] = Modality(
    name="motion",
    value_type=Clip,
    synthesise=lambda random, level: Clip(str(level)),
    read_file=lambda path, options: Clip(path.read_text()),
    is_recording=True,
    length=Length("frames", lambda clip: len(clip.digest)),
)
"""
USE_MOTION = """
from argparse import ArgumentParser
from harness import Target
from harness.cli.manifest_options import add_manifest_options, manifest_options
from harness.data.audit import audit_corpus
from harness.data.dataset import Dataset
from harness.data.manifest.task import manifest_task
from harness.data.synthetic_examples import make_examples

add_manifest_options(parser := ArgumentParser())
task = manifest_task("m.csv", manifest_options(parser.parse_args(["--motion-column", "take"]))).spec
dataset = Dataset(task, task.loader(None))
audit = audit_corpus([(task.protocol(), dataset)])
made_up = make_examples([0, 1], ["motion"], Target(name="score"), {})
print(task.inputs, len(set(dataset.groups)), audit.lengths["motion"].unit, made_up["motion"][1])
"""


def synthesise(name, seed=0):
    return MODALITIES[name].synthesise(np.random.default_rng(seed), 1)


@pytest.mark.parametrize("name", MODALITIES)
def test_synthetic_values_have_the_declared_type_and_follow_the_seed(name):
    assert isinstance(synthesise(name), MODALITIES[name].value_type)
    first, again, other = (digest_input(synthesise(name, seed)) for seed in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize("name", CUTTABLE)
def test_cutting_goes_by_seconds(name):
    cut, value = MODALITIES[name].cut, synthesise(name)
    part = cut(value, 0.25, 1)
    assert part.duration == 0.75
    assert cut(part, 0.25, 0.75).digest == cut(value, 0.5, 1).digest != cut(value, 0, 0.5).digest
    with pytest.raises(BenchError, match="no stretch from 0 to 99 s"):
        cut(value, 0, 99)


def test_one_declaration_adds_a_modality(tmp_path):
    source = shutil.copytree(Path(harness.__file__).parent, tmp_path / "harness")
    with (source / "data/modalities/__init__.py").open("a") as file:
        file.write(MOTION)
    for n in range(24):
        (tmp_path / f"{n}.bvh").write_text(f"clip {n // 2}")  # each has a copy
    rows = "".join(f"{n}.bvh,words {n},{n // 2 % 2}\n" for n in range(24))
    (tmp_path / "m.csv").write_text(f"take,text,label\n{rows}")

    command = [sys.executable, "-c", USE_MOTION]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "('text', 'motion') 12 frames Clip(digest='1')\n", done.stderr
