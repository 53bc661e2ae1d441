import sys
from textwrap import dedent

import pytest

import toys
from harness import BenchError, Recipe
from harness.registry import Registry, installed

OFFERS = """
    import toys
    from harness import hookimpl

    @hookimpl
    def {hook}():
        return {offer}
"""


@pytest.fixture
def plugins(tmp_path, monkeypatch):
    """Writes each source as a module, and as an entry point of an installed distribution."""

    def write(**sources):
        metadata = tmp_path / "third_party-1.0.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text("Name: third-party\nVersion: 1.0\n")
        points = "".join(f"{name} = {name}\n" for name in sources)
        (metadata / "entry_points.txt").write_text(f"[bench.plugins]\n{points}")
        for name, source in sources.items():
            (tmp_path / f"{name}.py").write_text(dedent(source))
            monkeypatch.delitem(sys.modules, name, raising=False)
        monkeypatch.syspath_prepend(tmp_path)
        return installed.__wrapped__()

    return write


def offering(offer, hook="bench_models"):
    return OFFERS.format(hook=hook, offer=offer)


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import no_such_library", "No module named 'no_such_library'"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        (offering("1 / 0"), "ZeroDivisionError"),
        (offering("[toys.model(name='Not a name')]"), "should match pattern"),
        (offering("[]", hook="bench_modles"), "unknown hook 'bench_modles'"),
        (offering("[toys.task()]"), "a TaskSpec in place of a ModelSpec"),
    ],
)
def test_a_broken_plugin_is_named_with_its_reason_and_the_rest_go_on(plugins, source, reason):
    registry = plugins(a_broken=source, b_sound=offering("[toys.model()]"))
    [problem] = registry.problems

    assert "a_broken" in problem
    assert reason in problem
    assert "toy_model" in registry.models
    assert "majority" in registry.models


def test_a_duplicate_is_named_and_cannot_take_over_a_built_in(plugins):
    registry = plugins(a_copy=offering("[toys.model(name='majority'), toys.model()]"))

    assert registry.problems == [
        "plugin a_copy repeats the model majority; "
        "the one from harness_plugins.models.baselines.majority is used"
    ]
    assert registry.models["majority"].floor
    assert "toy_model" in registry.models


def test_an_unknown_name_suggests_the_nearest():
    with pytest.raises(BenchError, match=r"no task 'adres'\. Did you mean adress"):
        installed().tasks.select("bonn,adres")


def test_selecting_by_list_glob_and_all():
    tasks = Registry(["harness_plugins.tasks.bonn"]).tasks
    chosen = [(spec.name, named) for spec, named in tasks.select("bonn_ab*, Bonn_ab_cd,bonn,bonn")]

    assert chosen == [("bonn_ab_cd", True), ("bonn_ab_cde", False), ("bonn", True)]
    assert len(tasks.select("all")) == 5


def test_parameters_are_layered_preset_task_profile_user():
    spec = toys.model(
        params=Recipe,
        values={"lr": 1, "epochs": 1, "batch_size": 1, "patience": 1, "group_lr": {"a": 1}},
        per_task={"to*": {"epochs": 2, "batch_size": 2, "patience": 2}, "other": {"lr": 9}},
        profiles={"cpu": {"batch_size": 3, "patience": 3}},
    )
    params = spec.resolve("toy", "cpu", {"patience": 4, "group_lr": {"b": 2}})

    assert (params.lr, params.epochs, params.batch_size, params.patience) == (1, 2, 3, 4)
    assert params.group_lr == {"a": 1, "b": 2}


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"inputs": ("features", "eeg")}, "needs eeg, but toy has only features, text"),
        ({"targets": ("regression",)}, "does no classification"),
        ({"params": Recipe, "values": {"auxiliary": {"mmse": 0.1}}}, "also learns mmse"),
    ],
)
def test_a_model_that_does_not_fit_is_refused_before_the_corpus_is_read(fields, reason):
    with pytest.raises(BenchError, match=reason):
        toys.plan(toys.task(loader=pytest.fail), toys.model(**fields))
