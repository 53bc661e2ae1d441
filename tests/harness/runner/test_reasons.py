"""A run says why it computes a stored row again."""

import re
from importlib import invalidate_caches

import pytest

import toys
from harness.identity import libraries
from harness.registry import installed
from harness.results.store import Store


def reasons(capsys):
    return re.findall(r"toy toy_model: computing again because of (.*)", capsys.readouterr().err)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"on": toys.task(toys.samples(40))}, ["a change in the data"]),
        ({"of": toys.model(values={"noise": 2})}, ["a change in the parameter noise"]),
        ({"of": toys.model(version=2)}, ["a change in the model's version"]),
        ({"seeds": 3}, []),
        ({"overrides": {"noise": 2}}, []),  # another row
    ],
)
def test_the_change_is_named_once(tmp_path, capsys, change, said):
    toys.run(tmp_path)
    assert reasons(capsys) == []
    assert toys.run(tmp_path, **change).attempted
    assert reasons(capsys) == said


def test_only_a_release_of_a_library_that_the_model_uses_counts(tmp_path, capsys, monkeypatch):
    model = installed().models["features_logreg"].replace(name="toy_model")

    def with_release_of(name):
        info = tmp_path / name / f"{name}-99.0.1.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 99.0.1\n")
        with monkeypatch.context() as patch:
            patch.syspath_prepend(info.parent)
            invalidate_caches()
            libraries._installed.cache_clear()
            try:
                return toys.run(tmp_path / "results", of=model)
            finally:
                libraries._installed.cache_clear()

    version = toys.run(tmp_path / "results", of=model).run.record.identity.libraries["scipy"]
    assert not with_release_of("torch").attempted
    assert with_release_of("scipy").attempted
    assert reasons(capsys) == [f"a change in scipy ({version} to 99.0.1)"]


@pytest.mark.parametrize(
    "altered",
    [
        lambda text: "\0" * len(text),
        lambda text: re.sub(r'(?<="output":\[\[0\.)\d', lambda m: str(9 - int(m[0])), text),
        lambda text: re.sub(r'"format":\d', '"format":1', text),
        lambda text: re.sub(r'"format":\d', '"format":9', text),
        lambda text: re.sub(r',"checksum":"\w+"}$', "}", text),
    ],
    ids=["zeroed", "a digit", "an older format", "a newer format", "no checksum"],
)
def test_an_altered_unit_is_computed_again(tmp_path, capsys, altered):
    first = toys.run(tmp_path)
    path = Store(tmp_path).folder(first.run.record.identity) / "seed1-fold2.unit.json"
    path.write_text(altered(path.read_text()))

    again = toys.run(tmp_path)

    assert again.attempted == [(1, 2)]
    assert toys.outputs(again) == toys.outputs(first)
    assert reasons(capsys) == ["damage to 1 stored unit"]


def test_a_stored_run_keeps_the_digests_of_the_text_that_began_it(tmp_path):
    store, record = Store(tmp_path), toys.plan().record
    reworded = record.identity.model_copy(update={"source": "other", "engine": "other"})
    store.save_run(record)
    store.save_run(record.model_copy(update={"identity": reworded, "name": "renamed"}))

    (stored,) = store.runs()
    assert (stored.record.identity, stored.record.name) == (record.identity, "renamed")
