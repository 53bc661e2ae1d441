import pytest
import torch
from torchvision.models import AlexNet_Weights, alexnet
from transformers import BertConfig, BertModel

from harness import Context, Target
from harness.testing import Trial
from harness_plugins.models.backbones import image, text
from harness_plugins.models.backbones.image_networks import TorchvisionNetwork
from harness_plugins.models.blocks.cross_scaling import CrossAttentionScaling
from harness_plugins.models.multimodal.xattn import bench_models
from harness_plugins.models.multimodal.xattn.ablations import (
    NoConcatenation,
    NoFeedForward,
    NotShared,
)
from harness_plugins.models.multimodal.xattn.model import XattnModel

SPECS = {spec.name: spec for spec in bench_models()}


def network(name, **overrides):
    return Trial(SPECS[name], **overrides).new_model().build({})


def test_the_recipe_is_that_of_section_4_3_2_3():
    params = SPECS["xattn_block"].resolve("androids")
    assert (params.lr, params.group_lr) == (1e-4, {"pretrained": 1e-5})
    assert (params.epochs, params.train_on, params.batch_size) == (40, "both", 4)
    assert (params.mel_bands, params.hop, params.image_size) == (224, 512, 224)


def test_every_set_of_auxiliary_tasks_has_a_preset():
    weights = [spec.resolve().auxiliary for name, spec in SPECS.items() if "_mtl_" in name]
    assert len({frozenset(each) for each in weights}) == 7
    assert {pair for each in weights for pair in each.items()} == {
        ("gender", 0.1),
        ("education", 0.1),
        ("age_group", 0.1),
    }


def test_each_task_has_its_output_layer_on_the_128_fused_units():
    outputs = network("xattn_mtl_gender_education_age").outputs
    shapes = {task: tuple(layer.weight.shape) for task, layer in outputs.items()}
    units = {"main": 2, "gender": 2, "education": 4, "age_group": 8}
    assert shapes == {task: (count, 128) for task, count in units.items()}


def test_no_two_presets_are_the_same_model():
    assert len({spec.resolve().model_dump_json() for spec in SPECS.values()}) == 7 + 7 + 5


@torch.no_grad()
def test_the_ablated_layers_are_parts_of_the_whole_one():
    torch.manual_seed(0)
    whole, f = CrossAttentionScaling(6), (torch.randn(3, 6), torch.randn(3, 6))
    first, second, apart = NoFeedForward(6), NoConcatenation(6), NotShared(6)
    for layer in (first, second):
        assert not layer.load_state_dict(whole.state_dict(), strict=False).missing_keys
    apart.load_state_dict(whole.state_dict(), strict=False)

    for both, e, e_prime in zip(whole(*f), first(*f), second(*f), strict=True):
        torch.testing.assert_close(both, torch.cat([e, e_prime], dim=-1))
    torch.testing.assert_close(apart(*f)[0], whole(*f)[0])
    assert not torch.allclose(apart(*f)[1], whole(*f)[1])


@pytest.mark.parametrize("name", SPECS)
def test_every_preset_builds_and_runs(name):
    tokens = torch.tensor([[2, 5, 2]])
    outputs = network(name)(torch.rand(1, 3, 32, 32), tokens, tokens > 0)
    assert outputs["main"].shape == (1, 2)


def test_the_paper_profile_has_the_thesis_sizes(monkeypatch):
    preprocessing = AlexNet_Weights.IMAGENET1K_V1.transforms()
    monkeypatch.setattr(text, "load_pretrained", lambda *_: BertModel(BertConfig()))
    monkeypatch.setattr(
        image, "load_network", lambda _: TorchvisionNetwork(alexnet(), preprocessing)
    )
    context = Context(Target(name="state", classes=("well", "ill"), positive="ill"))
    with torch.device("meta"):
        net = XattnModel(SPECS["xattn_block"].resolve(), context).build({})
        f_v = net.project_image(net.alexnet(torch.rand(4, 3, 224, 224)))
        e_t, e_i = net.cross_attention(torch.rand(4, net.bert.width), f_v)
        z = net.fuse(e_t, e_i)
    assert [each.shape[1] for each in (f_v, e_t, e_i, z)] == [768, 1536, 1536, 128]
    assert net.fuse.cores.m.shape == (20, 80, 15, 80)
