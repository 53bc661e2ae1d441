"""The search of Ilias 2024, chapter 9, as the models run it."""

import json
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
import torch
from scratch import bench

from harness.registry import installed
from harness.testing import Trial
from harness_plugins.models.blocks.darts_operations import OPERATIONS

MODELS = installed().models


def weights_of(network):
    """The architecture weights, and all the others, each as one vector."""
    parts = {True: [], False: []}
    for name, parameter in network.named_parameters():
        parts["architecture" in name].append(parameter.detach().flatten())
    return torch.cat(parts[True]), torch.cat(parts[False])


def after_one_step(name, flip=None, **overrides):
    """A validation step and then a training step, with the labels of one part turned over."""
    search_alone = {"predictor": "supernet", "steps_per_epoch": 1, "architecture_decay": 0}
    trial = Trial(MODELS[name], **search_alone, **overrides)
    parts = {"train": trial.examples(range(8)), "validation": trial.examples(range(8, 14))}
    if flip:
        parts[flip] = replace(parts[flip], targets=1 - parts[flip].targets)
    model = trial.new_model()
    model.fit(**parts)
    return weights_of(model.network)


@pytest.mark.parametrize("name", ["darts", "darts_bert_block"])
def test_the_architecture_learns_from_validation_batches_only(name):
    architecture, others = after_one_step(name)

    assert not torch.equal(architecture, after_one_step(name, flip="validation")[0])
    other_labels = after_one_step(name, flip="train")
    assert torch.equal(architecture, other_labels[0])
    assert not torch.equal(others, other_labels[1])


def test_validation_labels_reach_no_other_weight():
    held = {"architecture_lr": 1e-30}  # so that the training step sees the same architecture
    _, others = after_one_step("darts", **held)

    assert torch.equal(others, after_one_step("darts", flip="validation", **held)[1])


def test_the_architecture_moves_at_its_own_rate():
    start, _ = after_one_step("darts", architecture_lr=1e-30)
    moved, _ = after_one_step("darts")

    # Adam's first step is as long as its rate.
    assert (moved - start).abs().max().item() == pytest.approx(1e-2, rel=0.01)


@pytest.fixture(scope="module")
def searched():
    return Trial(MODELS["darts"], nodes=2, epochs=3, search_epochs=2, train_on="both").fitted


def test_the_cells_of_the_search_s_best_epoch_are_trained_anew_and_predict(searched):
    supernet = Trial(MODELS["darts"], nodes=2, epochs=2, predictor="supernet").fitted
    architecture = supernet.network.supernet.architecture
    saved = json.loads(searched.context.artifacts["cells.json"])
    cells = searched.network.supernet.cells

    assert saved["cells"] == architecture.genotype()
    assert saved["weights"] == {name: a.tolist() for name, a in architecture.named_parameters()}
    assert [cell.edges for cell in cells] == [
        saved["cells"][k] for k in ("normal", *["reduce"] * 2)
    ]
    assert searched.context.curve[:2] == supernet.context.curve
    assert len(searched.context.curve) == searched.params.most_epochs() == 2 + 3


def test_the_first_and_the_found_cells_are_drawn(searched):
    saved = json.loads(searched.context.artifacts["cells.json"])
    still = Trial(MODELS["darts"], nodes=2, architecture_lr=1e-30, predictor="supernet").fitted
    assert saved["initial_cells"] == still.network.supernet.architecture.genotype()
    assert saved["initial_cells"] != saved["cells"]

    drawn = {}
    for cell in ElementTree.fromstring(searched.context.artifacts["cells.svg"]).findall("{*}g"):
        title, *labels = (text.text for text in cell.findall("{*}text"))
        drawn[title] = sorted(label for label in labels if label in OPERATIONS)
    assert drawn == {
        f"{kind} cell, {when} the search": sorted(edge["operation"] for edge in edges)
        for when, key in (("before", "initial_cells"), ("after", "cells"))
        for kind, edges in saved[key].items()
    }


def test_a_supernet_that_release_0_1_0_saved_predicts_what_it_did(capsys):
    """That release fitted it on the tones of `tests/formats/make.py`, and printed these numbers."""
    here = Path(__file__).parent
    words = here / "darts_version_1", "--manifest", here / "../../formats/1/inputs/dialogues.csv"
    found = json.loads(bench(capsys, "predict", *words, "--json"))

    assert found["caveats"] == []
    ill = [each["probabilities"]["ill"] for each in found["predictions"]]
    assert ill == pytest.approx([3.62505e-4, 7.49752e-5, 0.998084, 0.998040], rel=1e-3)


def test_tuning_reaches_the_depths_of_figure_9_3():
    depths = MODELS["darts_bert_block"].ranges["cells"]
    assert (depths.low, depths.high) == (4, 30)


@pytest.mark.parametrize(
    ("fusion", "block"),
    [
        ("tucker", "Tucker"),
        ("mfb", "MFB"),
        ("mfh", "MFH"),
        ("block", "BLOCK"),
        ("concat", "Concatenation"),
    ],
)
def test_each_preset_fuses_two_vectors_of_64_into_16(fusion, block):
    fuse = Trial(MODELS[f"darts_bert_{fusion}"]).new_model().build({}).fuse

    assert type(fuse).__name__ == block
    assert fuse(torch.rand(2, 64), torch.rand(2, 64)).shape == (2, 16)


@pytest.mark.parametrize("name", ["darts", "darts_bert_block"])
def test_the_recipe_is_that_of_section_9_4(name):
    params = MODELS[name].resolve()

    assert (params.batch_size, params.epochs, params.patience) == (8, 50, None)
    assert (params.predictor, params.train_on, params.spec_augment) == ("derived", "train", None)
    assert (params.cells, params.mel_bands, params.hop, params.image_size) == (8, 224, 1024, 224)
