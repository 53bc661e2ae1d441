"""Models as third parties write them, none with any code for saving."""

import json
import subprocess
import sys

import numpy as np
import pytest
import skops.io
import torch
from saving import fit, fit_and_load
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from torch import nn
from torch.ao.quantization import QuantStub

import toys
from harness import BenchError, EstimatorModel, Model, ModelSpec, NetworkModel, Padded, Recipe
from harness.digests import digest_path
from harness.saved.card import read_card
from harness.saved.loading import load_model
from harness.saved.training import TrainingError
from harness.testing import Trial

CALLS = []


def spec_of(implementation, inputs=("features",), **fields):
    fields = {"params": Recipe, **fields}
    return ModelSpec(
        name="mine", summary="", implementation=implementation, inputs=inputs, **fields
    )


def cubed(features):
    CALLS.append(features)
    return features**3


class Piped(EstimatorModel):
    def features(self, inputs):
        return inputs.features

    def classifier(self):
        return make_pipeline(FunctionTransformer(cubed), LogisticRegression())


class Neighbours(Piped):
    def classifier(self):
        return KNeighborsClassifier(3)


class Boosted(Piped):
    def classifier(self):
        return HistGradientBoostingClassifier(max_iter=3, min_samples_leaf=2)


class WithLambda(Piped):
    def classifier(self):
        return make_pipeline(FunctionTransformer(lambda x: x), LogisticRegression())


class OwnLoop(Model):
    """Keeps its optimiser and its training data, which predicting does not need."""

    def layers(self):
        return nn.Sequential(nn.Linear(6, 4), nn.BatchNorm1d(4), nn.Linear(4, 2))

    def fit(self, train, validation):
        self.train, self.net = train, self.layers()
        self.optimizer = torch.optim.SGD(self.net.parameters(), lr=1)
        self.net(torch.tensor(train.features).float()).square().mean().backward()
        self.optimizer.step()

    def predict(self, inputs):
        return self.net.eval()(torch.tensor(inputs.features).float()).softmax(1).detach().numpy()


class ForeignLayers(OwnLoop):
    def __init__(self, params, context):
        super().__init__(params, context)
        self.net = nn.Sequential(QuantStub(), nn.Linear(6, 2))

    def layers(self):
        return self.net


class Bag(nn.Module):
    def __init__(self, count):
        super().__init__()
        self.embed = nn.Embedding(count, 2)

    def forward(self, lengths, lengths_mask):
        return (self.embed(lengths) * lengths_mask[..., None]).sum(1)


class Shaped(NetworkModel):
    def prepare(self, train):
        self.train_targets = train.targets

    def encode(self, inputs):
        return {"lengths": Padded([np.array([*map(len, t.split())]) for t in inputs.text])}

    def build(self, columns):
        assert isinstance(columns["lengths"], Padded)
        return Bag(20)


class SizedByValues(Shaped):
    def build(self, columns):
        return Bag(3 + max(row.max() for row in columns["lengths"].rows))


class Memorises(Model):
    def fit(self, train, validation):
        self.texts = list(train.text)

    def predict(self, inputs):
        return np.array([[1.0, 0] if text in self.texts else [0, 1.0] for text in inputs.text])


class KeepsAPath(toys.NearestMean):
    def fit(self, train, validation):
        self.means, self.here = np.eye(2, 6), __file__


class KeepsStateElsewhere(KeepsAPath):
    def predict(self, inputs):
        return np.eye(2)[[hasattr(self, "here") * 1] * len(inputs)]


class Fails(KeepsAPath):
    def fit(self, train, validation):
        raise ZeroDivisionError("by design")


@pytest.fixture(autouse=True)
def _importable(monkeypatch, request):
    """The harness finds a model's source by its module's name."""
    monkeypatch.syspath_prepend(request.config.rootpath)


@pytest.mark.parametrize(
    "spec",
    [
        *map(spec_of, (Piped, Neighbours, Boosted, OwnLoop, ForeignLayers)),
        *(spec_of(kind, ("text",)) for kind in (Shaped, SizedByValues)),
    ],
    ids=lambda spec: spec.implementation.__name__,
)
def test_a_loaded_model_predicts_as_the_fitted_one(spec, tmp_path, monkeypatch):
    fitted, original = [], spec.implementation.fit
    monkeypatch.setattr(spec.implementation, "fit", lambda *a: fitted.append(a[0]) or original(*a))
    saved, unseen = fit_and_load(spec, tmp_path / "m"), Trial(spec).test
    assert np.array_equal(saved.predict(unseen), fitted[0].predict(unseen))
    assert len(np.unique(saved.predict(unseen))) > 1


def test_samples_paths_and_the_order_of_labels_stay_behind(tmp_path):
    assert {*vars(fit_and_load(spec_of(OwnLoop), tmp_path / "a").model)} == {
        *("params", "context", "net")
    }
    assert not hasattr(fit_and_load(spec_of(KeepsAPath), tmp_path / "b").model, "here")
    targets = fit_and_load(spec_of(Shaped, ("text",)), tmp_path / "c").model.train_targets
    assert targets.tolist() == [0] * 10 + [1] * 10
    on_both = fit_and_load(spec_of(Shaped, ("text",)), tmp_path / "d", train_on="both").model
    assert on_both.train_targets.tolist() == [0] * 12 + [1] * 12


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        (spec_of(WithLambda), "WithLambda.estimator holds a lambda"),
        (spec_of(Memorises, ("text",)), "Memorises.texts holds a training text"),
        (spec_of(KeepsStateElsewhere), "predicts something else"),
    ],
)
def test_what_cannot_be_saved_is_said_and_the_earlier_model_stays(spec, cause, tmp_path):
    fit(spec_of(KeepsAPath), tmp_path / "m")
    before = digest_path(tmp_path)
    with pytest.raises(BenchError, match=cause):
        fit(spec, tmp_path / "m")
    assert digest_path(tmp_path) == before
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


def test_a_failed_training_leaves_nothing(tmp_path):
    with pytest.raises(TrainingError, match="by design"):
        fit(spec_of(Fails), tmp_path / "m")
    assert not list(tmp_path.iterdir())


def test_only_an_earlier_model_is_replaced(tmp_path):
    folder = tmp_path / "m"
    fit(spec_of(Piped), folder)
    card = fit(spec_of(KeepsAPath), folder)
    assert {path.name for path in folder.iterdir()} == {"model.json", *card.files}

    (folder / "notes.txt").write_text("mine")
    with pytest.raises(BenchError, match=r"notes\.txt, which `bench fit` did not write"):
        fit(spec_of(Piped), folder)
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "model.json").write_text('{"format": 1}')
    with pytest.raises(BenchError, match="did not write"):
        fit(spec_of(Piped), tmp_path / "other")
    assert (folder / "notes.txt").read_text() == "mine"


def rewrite(folder, **files):
    """As somebody else might have saved it: the digests agree."""
    card = read_card(folder)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    digests = {name: digest_path(folder / name) for name in card.files}
    (folder / "model.json").write_text(card.model_copy(update={"files": digests}).model_dump_json())


class Called:
    def __reduce__(self):
        return Called, ()

    def __init__(self):
        CALLS.append("constructed")


@pytest.mark.parametrize(
    "files",
    [
        {"state.json": b'{"means": {"named": "os.getcwd"}}'},
        {"state.json": b'{"means": {"instance": ["this.s", null]}}'},
        {"state.json": json.dumps({"means": {"named": f"{__name__}.digest_path"}}).encode()},
        {"0.skops": skops.io.dumps(FunctionTransformer(json.loads))},
        {"0.skops": skops.io.dumps(Called())},
    ],
    ids=["a library's", "an import", "one that the plugin imports", "in skops", "a call"],
)
def test_a_folder_names_no_code_but_the_model_s_own(files, tmp_path, capsys):
    spec = spec_of(KeepsAPath)
    fit(spec, tmp_path / "m")
    rewrite(tmp_path / "m", **files)
    CALLS.clear()
    with pytest.raises(BenchError, match="so it was not loaded"):
        load_model(tmp_path / "m", spec)
    assert not CALLS
    assert not capsys.readouterr().out  # importing `this` prints


def test_damage_and_other_formats_are_refused(tmp_path):
    spec, folder = spec_of(KeepsAPath), tmp_path / "m"
    fit(spec, folder)
    rewrite(folder, **{"state.json": b"[1]"})
    with pytest.raises(BenchError, match="cannot be loaded"):
        load_model(folder, spec)
    (folder / "state.json").write_text("{}")
    (folder / "0.skops").unlink()
    with pytest.raises(BenchError, match=r"(?s)0\.skops' is missing.*state\.json is not as it"):
        load_model(folder, spec)
    (folder / "model.json").write_text('{"format": 99}')
    with pytest.raises(BenchError, match="is in format 99"):
        load_model(folder, spec)


def test_a_user_s_file_is_known_by_its_contents(tmp_path):
    spec, folder = spec_of(KeepsAPath, params=toys.NearestMeanParams), tmp_path / "m"
    lexicon, other = tmp_path / "lexicon.txt", tmp_path / "other.txt"
    lexicon.write_text("words")
    other.write_text("other words")
    fit(spec, folder, lexicon=lexicon, noise=0.5)
    assert "lexicon.txt" not in (folder / "model.json").read_text()

    moved = lexicon.rename(tmp_path / "moved.txt")
    params = load_model(folder, spec, locations={"lexicon": str(moved)}).model.params
    assert (params.lexicon, params.noise) == (moved, 0.5)
    for locations in ({}, {"lexicon": str(other)}):
        with pytest.raises(BenchError, match="--set lexicon=PATH"):
            load_model(folder, spec, locations=locations)
    with pytest.raises(BenchError, match="noise is fixed by training"):
        load_model(folder, spec, locations={"noise": 1})


def test_saving_and_loading_import_no_torch_by_themselves():
    code = "import sys, harness.cli.fit, harness.cli.explain; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
