import copy

import numpy as np
import pytest
import torch
from torch import nn

from harness import Context, Examples, NetworkModel, Recipe, Target, fast_products
from harness.models import products
from harness.models.products import linear, product_library

CPUINFO = "processor\t: 0\nvendor_id\t: {}\ncpu family\t: {}\nmodel\t\t: 2\n"


@pytest.fixture
def calls(monkeypatch):
    """oneDNN is chosen on any processor. The list grows with each product that it computes."""
    if not torch.backends.mkl.is_available():
        pytest.skip("oneDNN is only ever chosen over MKL")
    calls, operator = [], torch.ops.mkldnn._linear_pointwise  # fails if torch has dropped it
    monkeypatch.setattr(products, "product_library", lambda device: "onednn")
    monkeypatch.setattr(
        torch.ops.mkldnn, "_linear_pointwise", lambda *args: calls.append(1) or operator(*args)
    )
    torch.manual_seed(0)
    return calls


def assert_rounding_apart(ours, exact):
    for one, other in zip(ours, exact, strict=True):
        assert (one - other).abs().max() < 1e-5 * other.abs().max()


@pytest.mark.parametrize("bias", [True, False])
def test_outputs_and_gradients_are_those_of_double_precision(calls, bias):
    def results(network, x):
        y = network(x.requires_grad_())
        return y, *torch.autograd.grad(y.sin().sum(), [x, *network.parameters()])

    network = nn.Sequential(nn.Linear(256, 300, bias), nn.Tanh(), nn.Linear(300, 256, bias))
    x = torch.randn(50, 3, 256).transpose(0, 1)
    exact = results(copy.deepcopy(network).double(), x.double())
    with fast_products(network):
        assert_rounding_apart(results(network, x), exact)
    assert len(calls) == 6


def test_a_gradient_has_a_gradient(calls):
    def penalty_gradient(layer, x):
        (slope,) = torch.autograd.grad(layer(x.requires_grad_()).sin().sum(), x, create_graph=True)
        return torch.autograd.grad(slope.square().sum(), layer.weight)

    layer, x = nn.Linear(256, 256), torch.randn(128, 256)
    exact = penalty_gradient(copy.deepcopy(layer).double(), x.double())
    with fast_products(layer):
        assert_rounding_apart(penalty_gradient(layer, x), exact)
    assert calls


def test_sliced_operands(calls):
    x, weight, bias = (torch.randn(*shape)[..., ::2] for shape in [(128, 512), (256, 512), (512,)])
    assert_rounding_apart([linear(x, weight, bias)], [x.double() @ weight.double().T + bias])
    assert calls


def test_small_products_and_other_precisions_keep_the_default(calls):
    small, large, x = nn.Linear(256, 64), nn.Linear(256, 256), torch.randn(1000, 256)
    with fast_products(nn.ModuleList([small, large])):
        small(x)
        large(x[:8])
        with torch.autocast("cpu", torch.bfloat16):
            assert large(x).dtype == torch.bfloat16
        large.double()(x.double())
    assert not calls


def test_hooks_run_and_the_network_is_left_as_it_was(calls):
    layer, x = nn.Linear(256, 256), torch.randn(128, 256)
    layer.register_forward_hook(lambda module, inputs, output: output.relu_())
    before = dict(vars(layer))
    with pytest.raises(KeyboardInterrupt), fast_products(layer), fast_products(layer):  # noqa: PT012
        assert layer(input=x).min() == 0
        raise KeyboardInterrupt
    assert calls
    assert vars(layer).keys() == before.keys()


@pytest.mark.parametrize(
    ("maker", "family", "device", "library"),
    [
        ("AuthenticAMD", 26, "cpu", "onednn"),
        ("AuthenticAMD", 26, "cuda", "default"),
        ("AuthenticAMD", 25, "cpu", "onednn"),
        ("GenuineIntel", 6, "cpu", "default"),
        (None, None, "cpu", "default"),
    ],
)
def test_the_library_follows_the_processor(
    calls, monkeypatch, tmp_path, maker, family, device, library
):
    monkeypatch.setattr(products, "CPUINFO", tmp_path / "cpuinfo")
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "AVX512")
    if maker:
        products.CPUINFO.write_text(CPUINFO.format(maker, family))
    assert product_library.__wrapped__(device) == library

    with monkeypatch.context() as without_operator:
        without_operator.setattr(torch.ops, "mkldnn", object())
        assert product_library.__wrapped__(device) == "default"


def test_a_network_model_trains_and_predicts_with_it(calls):
    class Wide(NetworkModel):
        def encode(self, inputs):
            return {"input": np.ones((len(inputs), 128, 256))}

        def build(self, columns):
            outputs = self.context.target.width
            return nn.Sequential(nn.Linear(256, 256), nn.Flatten(), nn.Linear(128 * 256, outputs))

    ids = list("abcdefgh")
    part = Examples(ids, {"features": list(np.zeros((8, 1)))}, np.arange(8.0), {}, np.array(ids))
    model = Wide(Recipe(epochs=1, lr=1e-6), Context(Target(name="score")))
    model.fit(part, part)
    assert len(calls) == 3  # the step, its weights' gradient, and the validation
    model.predict(part.inputs)
    assert len(calls) == 4
