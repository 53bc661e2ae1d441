import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional

from harness import Signal
from harness.registry import installed
from harness_plugins.models.blocks.windows import mean_over_windows
from harness_plugins.models.eeg.eeg_bilstm.model import frequency_and_entropy
from harness_plugins.models.eeg.eeg_branches.network import Branches, MultimodalNetwork
from harness_plugins.models.eeg.eeg_compact.network import EegNet, ShallowConvNet, Shape
from harness_plugins.models.eeg.eeg_convnet.network import ConvNet

BONN_RATE, BONN_LENGTH = 173.61, 4097


def params_of(name):
    return installed().models[name].resolve("bonn")


def layers(network, kind):
    return [module for module in network.modules() if isinstance(module, kind)]


def filters(network):
    return [(c.out_channels, *c.kernel_size, *c.stride) for c in layers(network, nn.Conv1d)]


def multimodal(name):
    params = params_of(name)
    branches = Branches(params.branches, 1, BONN_LENGTH, BONN_RATE, params.dropout)
    return MultimodalNetwork(branches, nn.Identity(), 5, params, outputs=3).eval()


def test_padded_windows_reach_neither_the_mean_nor_batch_norm():
    windows = torch.tensor([[1.0, 3], [8, 99]]).view(2, 2, 1, 1)
    norm = nn.Sequential(nn.Flatten(), nn.BatchNorm1d(1, eps=1e-12))
    means = mean_over_windows(norm, windows, torch.tensor([[True, True], [True, False]]))
    assert means[:, 0].tolist() == pytest.approx((np.array([2, 8]) - 4) / np.std([1, 3, 8]))


def test_each_filter_ablation_keeps_its_own_branch():
    small = [(64, 86, 10), (128, 8, 1), (128, 8, 1)]
    large = [(64, 694, 86), (128, 6, 1), (128, 6, 1)]
    assert filters(multimodal("eeg_multimodal")) == small + large
    assert filters(multimodal("eeg_multimodal_small_filter")) == small
    assert filters(multimodal("eeg_multimodal_large_filter")) == large


@torch.no_grad()
def test_the_gate_and_its_ablation_follow_equations_10_1_to_10_4():
    torch.manual_seed(0)
    windows, mask = torch.randn(2, 1, 1, BONN_LENGTH), torch.ones(2, 1, dtype=torch.bool)
    f_v = torch.randn(2, 5)

    gated = multimodal("eeg_multimodal")
    f_t = gated.branches(windows, mask)
    for_image, for_signal, for_both = sorted(
        layers(gated.fuse, nn.Linear), key=lambda w: w.in_features
    )
    z = for_both(torch.cat([f_v, f_t], dim=1)).sigmoid()
    h = z * for_image(f_v).tanh() + (1 - z) * for_signal(f_t).tanh()
    assert h.shape == (2, 256)
    torch.testing.assert_close(gated(windows, mask, f_v), gated.output(h))

    joined = multimodal("eeg_multimodal_concat")
    h_v, h_t = joined.fuse.w_v(f_v).tanh(), joined.fuse.w_t(joined.branches(windows, mask)).tanh()
    torch.testing.assert_close(joined(windows, mask, f_v), joined.output(torch.cat([h_v, h_t], 1)))


def test_the_multimodal_recipe_is_that_of_section_10_5_2():
    params = params_of("eeg_multimodal")
    assert (params.optimizer, params.lr, params.group_lr) == ("adam", 1e-4, {})
    assert (params.schedule, params.schedule_factor, params.schedule_epochs) == ("plateau", 0.1, 3)
    assert (params.patience, params.dropout, params.image_size) == (8, 0.5, 224)
    assert params.image_encoder.name == "efficientnet_b7"


@pytest.mark.parametrize(("name", "counts"), [("eeg_cnn3", [3, 3, 3]), ("eeg_cnn13", [5, 5, 3])])
def test_the_convolutional_baselines_have_their_layers(name, counts):
    network = ConvNet(params_of(name), channels=1, length=BONN_LENGTH, outputs=3)
    assert [len(layers(network, kind)) for kind in (nn.Conv1d, nn.MaxPool1d, nn.Linear)] == counts


@pytest.mark.parametrize("name", ["eeg_cnn3", "eeg_cnn13"])
def test_the_convolutional_baselines_read_a_window_of_any_length(name):
    for length in (1, 2, 5, 6, 39, 40, 41, 42, 79, 174):
        network = ConvNet(params_of(name), channels=2, length=length, outputs=3)
        assert network(torch.randn(2, 1, 2, length), torch.ones(2, 1).bool()).shape == (2, 3)


def test_instantaneous_frequency_and_spectral_entropy_follow_a_tone():
    time = np.arange(400) / 100
    tone = np.sin(2 * np.pi * np.where(time < 2, 10, 30) * time)
    frames = frequency_and_entropy(Signal(tone, 100), seconds=1)
    # A Hann window spreads a tone's power over 3 of the 51 bins, as 1 : 4 : 1.
    entropy = (np.log(6) / 3 + 2 / 3 * np.log(3 / 2)) / np.log(51)
    assert frames.shape == (7, 2)
    assert frames[[0, -1]] == pytest.approx(np.array([[10, entropy], [30, entropy]]))


@torch.no_grad()
def test_a_branch_computes_what_plain_layers_do():
    (branch,) = Branches(["small"], 3, 500, 100, dropout=0).branches
    (convolution, norm), windows = branch[0], torch.randn(4, 3, 500)
    nn.init.normal_(norm.weight)
    filtered = functional.conv1d(windows, convolution.weight, stride=6, padding=25)
    normal = functional.batch_norm(filtered, None, None, norm.weight, norm.bias, training=True)
    expected = functional.max_pool1d(normal.relu(), 8, ceil_mode=True)
    torch.testing.assert_close(branch[:2](windows), expected)


def weights(network):
    return sum(parameter.numel() for parameter in network.parameters())


def test_the_compact_networks_have_the_sizes_of_braindecodes():
    """Counted in braindecode 1.8.1, whose shallow ConvNet has 40 more: the temporal biases."""
    assert weights(EegNet(params_of("eegnet"), Shape(64, 128, 128, 2))) == 2258
    assert weights(ShallowConvNet(params_of("shallow_convnet"), Shape(22, 1000, 250, 4))) == 46044


@torch.no_grad()
def test_the_shallow_convnets_one_convolution_is_its_two_in_turn():
    network = ShallowConvNet(params_of("shallow_convnet"), Shape(3, 200, 250, 2)).eval()
    windows = torch.randn(2, 3, 200)
    sources = network.norm(network.spatial(network.temporal(windows[:, None]))[:, :, 0])
    expected = network.output(functional.avg_pool1d(sources**2, 75, 15).log().flatten(1))
    torch.testing.assert_close(network(windows), expected)


@pytest.mark.parametrize(
    ("name", "kind"), [("eegnet", EegNet), ("shallow_convnet", ShallowConvNet)]
)
def test_the_compact_networks_read_a_window_of_any_shape(name, kind):
    for channels, points, rate in [(1, 2, 1), (1, 3, 128), (2, 31, 95), (19, 694, 173.61)]:
        network = kind(params_of(name), Shape(channels, points, rate, 3))
        assert network(torch.randn(2, channels, points)).shape == (2, 3)
