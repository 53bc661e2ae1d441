"""Checkpoints are announced and fetched before any unit, and a cached one needs no Hub."""

import io
import json
import os
import subprocess
import sys

import huggingface_hub
import pytest
from hub_server import COMMIT, NAME, Hub
from huggingface_hub import constants, hf_api

import toys
from harness import Checkpoint, UnavailableError
from harness.runner.config import ExecutionOptions
from harness.runner.execute import costs_of
from harness.runner.executors.serve import _check_hub
from harness.specs import checkpoint

FILES = {
    "config.json": b"{}",
    "vocab.txt": b"a",
    "chat_template.jinja": b"{{ messages }}",
    "1_Pooling/config.json": b"[]",
    "model.safetensors": bytes(2_000_000),
    "pytorch_model.bin": b"the same weights",
    "tf_model.h5": b"and again",
    "onnx/config.json": b"{ }",
}
PINNED = Checkpoint(NAME, COMMIT)


class Settings(toys.NearestMeanParams):
    encoder: Checkpoint = Checkpoint(NAME)


MODEL = toys.model(params=Settings)


def point_at(url, monkeypatch):
    """As HF_ENDPOINT does, which the client has already read."""
    template = url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(hf_api.api, "endpoint", url)
    huggingface_hub.close_session()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    hub = Hub(dict(FILES))
    point_at(hub.url, monkeypatch)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hf" / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(checkpoint, "_offline_before", [])
    yield hub
    hub.stop()
    huggingface_hub.close_session()


@pytest.fixture(params=["refused", "forbidden", "forbidden by a proxy"])
def cut_off(request, hub, monkeypatch):
    def cut_off():
        hub.forbids = True
        if request.param == "refused":
            hub.stop()
        elif request.param == "forbidden by a proxy":
            monkeypatch.setenv("https_proxy", hub.url)
            monkeypatch.setenv("no_proxy", "")
            point_at(hub.url.replace("http", "https"), monkeypatch)

    return cut_off


def test_a_run_names_and_fetches_one_format_of_the_weights(hub, tmp_path, capsys):
    toys.run(tmp_path, of=MODEL, seeds=1)

    assert capsys.readouterr().err.startswith("To download: org/tiny (2.00MB).\n")
    assert hub.downloaded == [
        *("1_Pooling/config.json", "chat_template.jinja", "config.json"),
        *("model.safetensors", "vocab.txt"),
    ]
    toys.run(tmp_path, of=MODEL, seeds=2)
    assert "download" not in capsys.readouterr().err


def test_a_plan_names_the_download_without_making_it(hub, tmp_path):
    del hub.files["model.safetensors"]
    [download] = costs_of([toys.plan(of=MODEL)], ExecutionOptions(results=tmp_path)).downloads

    assert download.sizes["pytorch_model.bin"] == len(FILES["pytorch_model.bin"])
    assert hub.downloaded == ["config.json"]


def test_a_cached_checkpoint_runs_without_the_hub(cut_off, tmp_path):
    online = toys.run(tmp_path / "online", of=MODEL, seeds=1)
    cut_off()

    assert toys.outputs(toys.run(tmp_path / "cut off", of=MODEL, seeds=1)) == toys.outputs(online)
    assert constants.HF_HUB_OFFLINE


def test_an_uncached_checkpoint_is_refused_after_one_request(hub, cut_off):
    cut_off()
    with pytest.raises(UnavailableError, match="org/tiny cannot be had"):
        Checkpoint(NAME).pinned()

    assert len([path for _, path in hub.requests if "/api/" not in path]) <= 1
    assert not constants.HF_HUB_OFFLINE


def test_a_node_without_the_network_goes_offline(cut_off):
    cut_off()
    _check_hub.__wrapped__((Checkpoint("random:bert"), PINNED))

    assert constants.HF_HUB_OFFLINE


def test_the_client_is_online_again_once_the_hub_answers(hub):
    Checkpoint(NAME).pinned()
    hub.forbids = True
    Checkpoint(NAME).pinned()
    hub.forbids = False

    assert Checkpoint(NAME).pinned() == PINNED
    assert not constants.HF_HUB_OFFLINE


def test_the_users_offline_mode_is_kept(hub, monkeypatch):
    Checkpoint(NAME).pinned()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    hub.requests.clear()

    assert Checkpoint(NAME).pinned() == Checkpoint(NAME).pinned() == PINNED
    assert not hub.requests


@pytest.mark.slow
def test_a_real_encoder_with_bin_weights_is_not_converted_and_runs_from_the_cache(hub, tmp_path):
    import torch
    from transformers import BertConfig, BertModel

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "a", "i", "and", "to"]
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = BertConfig(vocab_size=len(words), intermediate_size=8, **sizes)
    torch.save(BertModel(config).state_dict(), weights := io.BytesIO())
    hub.files = {
        "config.json": config.to_json_string().encode(),
        "vocab.txt": "\n".join(words).encode(),
        "pytorch_model.bin": weights.getvalue(),
    }
    environment = os.environ | {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path / "hf")}
    environment.pop("DISABLE_SAFETENSORS_CONVERSION", None)

    def bench(words, folder):
        command = [sys.executable, "-m", "harness", *words.split()]
        variables = environment | {"BENCH_CACHE_DIR": str(tmp_path / folder)}
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def scores(folder):
        run = "run --task depression_mixed --data corpus --model text_probe --seeds 1 --folds 0"
        out = bench(f"{run} --set encoder={NAME} --results {folder}/results --json", folder)
        return json.loads(out)["runs"][0]["metrics"]

    bench("data synth depression_mixed corpus", "online")
    online = scores("online")
    assert not [path for _, path in hub.requests if "commits" in path or "discussions" in path]
    assert ("GET", f"/api/models/{NAME}") not in hub.requests  # how a conversion starts
    hub.forbids, hub.requests = True, []
    assert scores("forbidden") == online
    assert {path.rpartition("/")[2] for _, path in hub.requests if NAME in path} == {"config.json"}
    hub.stop()
    assert scores("refused") == online
