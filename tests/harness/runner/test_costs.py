"""What a command says before and while it works."""

import pytest

import toys
from harness import get_model
from harness.registry import installed
from harness.runner import progress
from harness.runner.config import ExecutionOptions
from harness.runner.execute import costs_of

CHEAPER = "`--profile cpu` is a cheaper recipe for lld_lstm"
OVERRIDES = {"lld_lstm": {"epochs": 7}, "llm_zero_shot": get_model("llm_zero_shot").params.smoke}


def notice(folder, model="lld_lstm", profile="paper", **options):
    spec = installed().models[model].replace(inputs=("features",))
    planned = toys.plan(of=spec, profile=profile, overrides=OVERRIDES.get(model, {}))
    return "\n".join(costs_of([planned], ExecutionOptions(results=folder, **options)).lines())


@pytest.mark.parametrize(
    ("gpus", "options", "is_advised"),
    [
        ("", {}, True),
        ("0", {}, False),
        ("0", {"device": "cpu"}, True),
        ("", {"profile": "cpu"}, False),
        ("0", {"executor": "slurm"}, True),
        ("", {"executor": "slurm", "gpus": 1}, False),
        ("", {"executor": "dask"}, False),
    ],
)
def test_networks_are_counted_and_the_cpu_profile_is_named_where_it_helps(
    tmp_path, monkeypatch, gpus, options, is_advised
):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", gpus)
    said = notice(tmp_path, **options)

    assert "To train: 6 units of up to 7 epochs." in said
    assert (CHEAPER in said) == is_advised


def test_a_model_that_learns_nothing_is_not_said_to_train(tmp_path):
    assert "To compute: 6 units." in notice(tmp_path, "llm_zero_shot")


def test_a_cheap_run_gets_no_notice(tmp_path):
    assert notice(tmp_path, "egemaps_svm") == notice(tmp_path, profile="smoke") == ""


def test_plain_progress_is_a_line_a_minute(monkeypatch, capsys):
    record, now = toys.plan().record, 0
    monkeypatch.setattr(progress.time, "monotonic", lambda: now)
    with progress.Progress() as shown:
        shown.begin(record, 100)
        for now in range(1, 101):
            shown.finish(record.identity.key, (now, 0), None)

    assert capsys.readouterr().err.splitlines() == [
        "toy toy_model: 100 units to compute",
        "toy toy_model: 6 of 100 units, up to 0:01:34 left",
        "toy toy_model: 67 of 100 units, up to 0:00:33 left",
    ]
