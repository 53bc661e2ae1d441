import json
from xml.etree import ElementTree

import pytest
import torch
from torch.nn import functional

from harness_plugins.models.blocks.darts import Architecture, DerivedNetwork, MixedCell, Supernet
from harness_plugins.models.blocks.darts_depthwise import Depthwise
from harness_plugins.models.blocks.darts_drawing import draw_cells
from harness_plugins.models.blocks.darts_operations import CHOICES, OPERATIONS


@pytest.fixture
def small():
    return Supernet(cells=3, nodes=2, channels=4)


@pytest.mark.parametrize("reduces", [False, True])
@torch.no_grad()
def test_a_cell_follows_equations_9_1_and_9_2(reduces):
    cell = MixedCell(2, (3, 5), 4, reduces=reduces, follows_reduction=False)
    architecture = Architecture(nodes=2)
    a = (architecture.reduce if reduces else architecture.normal).normal_()
    older, newer = torch.randn(2, 3, 6, 6), torch.randn(2, 5, 6, 6)

    def mixed(edge, x):
        operations = zip(OPERATIONS, cell.edges[edge].operations, strict=True)
        outputs = [operation(x.relu() if "conv" in name else x) for name, operation in operations]
        outputs.insert(CHOICES.index("none"), torch.zeros_like(outputs[0]))
        return sum(a[edge, o].exp() / a[edge].exp().sum() * outputs[o] for o in range(8))

    x0, x1 = cell.prepare_older(older), cell.prepare_newer(newer)
    x2 = mixed(0, x0) + mixed(1, x1)
    x3 = mixed(2, x0) + mixed(3, x1) + mixed(4, x2)
    torch.testing.assert_close(cell(older, newer, architecture), torch.cat([x2, x3], 1))


@pytest.mark.parametrize(
    ("name", "offsets"),
    [
        ("skip_connect", [0]),
        ("avg_pool_3x3", [-1, 0, 1]),
        ("max_pool_3x3", [-1, 0, 1]),
        ("sep_conv_3x3", [-2, -1, 0, 1, 2]),
        ("sep_conv_5x5", [-4, -3, -2, -1, 0, 1, 2, 3, 4]),
        ("dil_conv_3x3", [-2, 0, 2]),
        ("dil_conv_5x5", [-4, -2, 0, 2, 4]),
    ],
)
@torch.no_grad()
def test_an_operation_spreads_a_pixel_as_far_as_its_name_says(name, offsets):
    operation = OPERATIONS[name](1, 1).eval()
    for parameter in operation.parameters():
        parameter.fill_(1)
    pixel = functional.pad(torch.ones(1, 1, 1, 1), (5, 5, 5, 5))
    assert (operation(pixel)[0, 0, 5].nonzero().flatten() - 5).tolist() == offsets


@pytest.mark.parametrize(("size", "dilation"), [(5, 1), (3, 2), (5, 2)])
@pytest.mark.parametrize("stride", [1, 2])
@pytest.mark.parametrize("shape", [(1, 1, 1, 1), (2, 4, 2, 1), (3, 4, 8, 8), (2, 16, 7, 10)])
def test_a_depthwise_convolution_has_torch_s_own_gradients(shape, stride, size, dilation):
    layer = Depthwise(shape[1], size, stride, dilation)
    x = torch.randn(shape).contiguous(memory_format=torch.channels_last).requires_grad_()
    ours, plain = layer(x), torch.nn.Conv2d.forward(layer, x)
    gradient = torch.randn_like(plain)
    found, expected = (torch.autograd.grad(y, (x, layer.weight), gradient) for y in (ours, plain))
    torch.testing.assert_close((ours, *found), (plain, *expected), atol=1e-4, rtol=1e-4)


def test_the_default_supernet_has_the_published_shape():
    with torch.device("meta"):
        supernet = Supernet().eval()
    assert [i for i, cell in enumerate(supernet.cells) if cell.reduces] == [2, 5]
    assert (len(supernet.cells), supernet.width) == (8, 256)
    assert supernet.architecture.normal.shape == supernet.architecture.reduce.shape == (14, 8)


@torch.no_grad()
def test_the_stem_has_stride_8_and_each_reduction_halves_the_resolution(small):
    shapes = []
    for cell in small.cells:
        cell.register_forward_hook(lambda _, inputs, output: shapes.append(output.shape[1:]))
    small(torch.randn(1, 3, 224, 224))
    assert shapes == [(8, 28, 28), (16, 14, 14), (32, 7, 7)]


@pytest.mark.parametrize("shape", [(1, 3, 32, 32), (2, 3, 64, 64), (2, 3, 50, 37)])
def test_it_trains_on_images_of_any_size_even_one_at_a_time(small, shape):
    features = small(torch.randn(shape))
    features.square().sum().backward()
    assert features.shape == (shape[0], small.width)
    assert all(parameter.grad.isfinite().all() for parameter in small.parameters())


def test_every_weight_and_every_choice_gets_a_gradient(small):
    features = small(torch.randn(4, 3, 64, 64))
    features.backward(torch.randn_like(features))
    assert [name for name, p in small.named_parameters() if not p.grad.abs().max() > 1e-6] == []
    assert small.architecture.normal.grad.all()
    assert small.architecture.reduce.grad.all()


@torch.no_grad()
def test_batch_mates_change_nothing_in_evaluation(small):
    images = torch.randn(3, 3, 64, 64)
    small(images)  # moves the running statistics
    together = small.eval()(images)
    torch.testing.assert_close(together, torch.cat([small(image[None]) for image in images]))
    assert not torch.allclose(together[0], together[1])


@torch.no_grad()
def test_each_edge_becomes_its_strongest_operation_and_a_node_keeps_two(small):
    a = small.architecture.normal.zero_()
    for edge, choice, weight in [
        (0, "none", 5),
        (0, "dil_conv_5x5", 1),
        (1, "skip_connect", 1),
        (2, "sep_conv_3x3", 1),
        (3, "none", 9),  # outweighs this edge's operation, which has the largest raw weight
        (3, "avg_pool_3x3", 4),
        (4, "max_pool_3x3", 2),
    ]:
        a[edge, CHOICES.index(choice)] = weight
    genotype = json.loads(json.dumps(small.architecture.genotype()))
    assert genotype["normal"] == [
        {"source": 0, "target": 2, "operation": "dil_conv_5x5"},
        {"source": 1, "target": 2, "operation": "skip_connect"},
        {"source": 0, "target": 3, "operation": "sep_conv_3x3"},
        {"source": 2, "target": 3, "operation": "max_pool_3x3"},
    ]
    assert genotype["reduce"] != genotype["normal"]

    a[3, CHOICES.index("none")] = 3
    third = {"source": 1, "target": 3, "operation": "avg_pool_3x3"}
    edges = small.architecture.genotype()["normal"]
    assert edges == [*genotype["normal"][:3], third, genotype["normal"][3]]


@pytest.mark.parametrize("seed", range(4))
@torch.no_grad()
def test_the_derived_network_is_the_supernet_with_one_operation_on_each_edge(seed):
    torch.manual_seed(seed)
    supernet = Supernet(cells=4, nodes=3, channels=4)
    supernet.architecture.normal[[3, 6], CHOICES.index("none")] = 1  # so some edges are removed
    genotype = supernet.architecture.genotype()
    derived = DerivedNetwork(genotype, cells=4, nodes=3, channels=4)
    derived.load_state_dict(supernet.state_dict(), strict=False)  # the stems and cells' inputs

    pairs = [(source, target) for target in (2, 3, 4) for source in range(target)]
    for a in supernet.architecture.parameters():
        a.zero_()[:, CHOICES.index("none")] = 100
    for mixed, discrete in zip(supernet.cells, derived.cells, strict=True):
        a = supernet.architecture.reduce if mixed.reduces else supernet.architecture.normal
        for edge, operation in zip(discrete.edges, discrete.operations, strict=True):
            row, name = pairs.index((edge["source"], edge["target"])), edge["operation"]
            a[row, CHOICES.index(name)] = 200
            original = mixed.edges[row].operations[list(OPERATIONS).index(name)]
            operation.load_state_dict(original.state_dict())

    images = torch.randn(4, 3, 64, 64)
    assert len(genotype["normal"]) < len(pairs)
    torch.testing.assert_close(derived(images), supernet(images))


def test_too_few_cells_are_refused():
    with pytest.raises(ValueError, match="at least 3 cells"):
        Supernet(cells=2)


def test_the_drawing_labels_every_edge_and_keeps_text_as_text(small):
    genotype = small.architecture.genotype()
    genotype["normal"][0]["operation"] = "<b>&"
    cells = ElementTree.fromstring(draw_cells(genotype)).findall("{*}g")
    for cell, (name, edges) in zip(cells, genotype.items(), strict=True):
        nodes = ["c[k−2]", "c[k−1]", "2", "3", "c[k]"]
        labels = [name, *nodes, *(edge["operation"] for edge in reversed(edges))]
        assert [text.text for text in cell.findall("{*}text")] == labels


def test_each_edge_is_drawn_on_a_line_of_its_own():
    pairs = [(source, target) for target in range(2, 6) for source in range(target)]
    edges = [{"source": i, "target": j, "operation": "skip_connect"} for i, j in pairs]
    joints = ElementTree.fromstring(draw_cells({"full": edges})).findall(".//{*}circle")
    assert len({joint.get("cy") for joint in joints}) == len(edges)
