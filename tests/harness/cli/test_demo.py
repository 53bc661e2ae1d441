import socket

import pytest

from harness.cli import main
from harness.registry import installed


def test_every_demo_names_models_that_fit_its_task():
    for task in installed().tasks:
        if (demo := task.corpus.demo) and demo.task == task.name:
            for name in (*demo.on_stand_in, *demo.on_real_data):
                assert installed().models[name].incompatibility(task) is None


@pytest.mark.slow
def test_the_demo_needs_no_network_and_adds_the_corpora_on_disk(
    real_data, tmp_path, monkeypatch, capsys
):
    (tmp_path / "bonn").symlink_to(real_data("bonn"))
    (tmp_path / "emodb").mkdir()  # found, but empty
    monkeypatch.setenv("BENCH_DATA_DIR", str(tmp_path))
    monkeypatch.delenv("BENCH_OFFLINE")
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it used the network"))
    monkeypatch.chdir(tmp_path)

    assert main(["demo"]) == 0
    out, err = capsys.readouterr()
    stand_ins, rest = out.split("On the corpora found on this computer")
    found, published = rest.split("\nPublished\n")
    assert "SYNTHETIC" in stand_ins
    assert "SYNTHETIC" not in rest
    assert "eeg_cnn" in stand_ins
    assert "spectral_svm" in found
    assert "scattering_svm" in published
    assert "Left out." in err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bonn", "emodb"]
