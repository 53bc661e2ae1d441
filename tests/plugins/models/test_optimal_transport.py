import pytest
import torch
from scipy.optimize import linear_sum_assignment
from transformers import BertConfig, BertModel, DeiTConfig, DeiTModel

from harness import Context, Target
from harness.testing import Trial
from harness_plugins.models.backbones import image, text
from harness_plugins.models.backbones.image_networks import TransformersNetwork
from harness_plugins.models.multimodal.optimal_transport import bench_models
from harness_plugins.models.multimodal.optimal_transport.model import TransportModel

SPECS = {spec.name: spec for spec in bench_models()}
TOKENS = torch.tensor([[2, 5, 9, 7, 2]])


def network(name, **overrides):
    return Trial(SPECS[name], **overrides).new_model().build({}).eval()


def test_the_recipe_is_that_of_section_8_4_2():
    params = SPECS["ot_coattention_deep_ls"].resolve("adress")
    assert (params.batch_size, params.patience, params.label_smoothing) == (4, 8, 0.001)
    assert (params.schedule, params.schedule_epochs, params.schedule_factor) == ("step", 4, 0.1)
    assert (params.mel_bands, params.hop, params.image_size) == (224, 1024, 224)
    assert SPECS["ot_coattention_deep"].resolve("adress").label_smoothing == 0


@pytest.mark.parametrize(
    ("context", "overrides", "layers"),
    [("global", {}, 1), ("deep_global", {}, 2), ("deep", {}, 3), ("deep", {"layers": 5}, 5)],
)
def test_depth_follows_the_context_unless_it_is_set(context, overrides, layers):
    assert len(network(f"ot_coattention_{context}", **overrides).attend_text.layers) == layers


def test_each_ablation_changes_one_thing_in_the_best_model():
    best = set(SPECS["ot_attention_fusion_deep_ls"].resolve().model_dump_json().split(","))
    changes = [
        set(spec.resolve().model_dump_json().split(",")) - best
        for spec in SPECS.values()
        if "table 8.5" in spec.citation
    ]
    assert [len(change) for change in changes] == [1] * 5
    assert len(set.union(*changes)) == 5


@torch.no_grad()
def test_the_fusion_reads_equations_8_21_and_8_22():
    """With as many positions on each side, the earth mover's plan is the cheapest pairing."""
    net, picture, mask = network("ot_attention_fusion_deep"), torch.rand(1, 3, 64, 64), TOKENS > 0
    x = net.bert(TOKENS, mask)
    s = net.kernel(net.deit(picture), mask)
    _, word_of = linear_sum_assignment(torch.cdist(s[0].double(), x[0].double()) ** 2)
    c = torch.cat([net.attend_text(x), x[:, word_of]], dim=-1)
    s = torch.cat([net.attend_image(s), s[:, word_of.argsort()]], dim=-1)

    read = []
    net.fuse.register_forward_pre_hook(lambda _, arguments: read.extend(arguments[:2]))
    net(picture, TOKENS, mask)
    torch.testing.assert_close(read, [c, s])


@pytest.mark.parametrize("name", [name for name in SPECS if not name.endswith("_ls")])
@torch.no_grad()
def test_padding_changes_nothing(name):
    net, picture = network(name), torch.rand(1, 3, 64, 64)
    padded = torch.nn.functional.pad(TOKENS, (0, 3))
    torch.testing.assert_close(net(picture, padded, padded > 0), net(picture, TOKENS, TOKENS > 0))


def test_the_paper_profile_has_the_thesis_sizes(monkeypatch):
    monkeypatch.setattr(text, "load_pretrained", lambda *_: BertModel(BertConfig()))
    monkeypatch.setattr(
        image, "load_network", lambda _: TransformersNetwork(DeiTModel(DeiTConfig()))
    )
    context = Context(Target(name="state", classes=("well", "ill"), positive="ill"))
    with torch.device("meta"):
        net = TransportModel(SPECS["ot_coattention_deep"].resolve(), context).build({})
    assert isinstance(net.project_image, torch.nn.Identity)
    assert net.kernel.supports.shape == (512, 768)
    assert net.attend_text.layers[0].query.w.weight.shape == (64, 768)
    assert net.fuse.w_c.weight.shape == (40, 2 * 768)
    assert net.output[1].weight.shape == (128, 4 * 768)
