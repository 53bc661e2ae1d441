"""What a worker refuses, what it is given, and what a unit's claim protects."""

from dataclasses import replace

import pytest

import harness
import toys
from harness import BenchError
from harness.results.store import Store
from harness.runner import resources
from harness.runner.config import ExecutionOptions
from harness.runner.executors.local import _environments
from harness.runner.executors.packing import JobPacker
from harness.runner.executors.worker import Worker


@pytest.fixture(scope="module")
def worker():
    worker = Worker()
    yield worker
    worker.stop()


@pytest.fixture
def planned(tmp_path):
    planned = toys.plan()
    Store(tmp_path).save_run(planned.record)
    return planned


def packed(planned, folder, **changes):
    job = planned.job(0, 0)
    job = replace(job, identity=job.identity.model_copy(update=changes))
    return JobPacker(lambda key: planned.examples, folder, None).pack(job)


@pytest.mark.parametrize(
    ("field", "named"),
    [("code", "the source of the model"), ("libraries", "not 0.1)")],
)
def test_a_worker_with_other_code_stores_nothing(worker, planned, tmp_path, field, named):
    libraries = planned.record.identity.libraries | {"numpy": "0.1"}
    other = {field: libraries if field == "libraries" else "another digest"}
    reply = worker.attempt(*packed(planned, tmp_path, **other))

    assert named in reply.error
    assert not reply.retry
    assert not list(tmp_path.rglob("seed*"))


def test_a_worker_that_cannot_see_the_results_says_so(worker, planned, tmp_path):
    assert "shared file system" in worker.attempt(*packed(planned, tmp_path / "elsewhere")).error


def test_a_unit_is_computed_once_and_not_while_it_is_claimed(worker, planned, tmp_path):
    with Store(tmp_path).claim(planned.record.identity, (0, 0)):
        assert worker.attempt(*packed(planned, tmp_path)) == "taken"
    record = worker.attempt(*packed(planned, tmp_path))

    assert Store(tmp_path).load(planned.record).units == {(0, 0): record}
    assert worker.attempt(*packed(planned, tmp_path)) == "taken"


def test_a_packed_job_holds_no_copy_of_the_samples(planned, tmp_path):
    order, samples = packed(planned, tmp_path)
    job = order.unpack(samples)
    train = planned.job(0, 0).train

    assert (job.train.features == train.features).all()
    assert train.features[0].tobytes() in samples
    assert train.features[0].tobytes() not in order.job


def test_scratch_left_beside_a_stored_unit_is_removed(tmp_path):
    folder = Store(tmp_path).folder(toys.run(tmp_path).run.record.identity)
    (folder / "seed0-fold0.scratch").mkdir()
    (folder / "seed0-fold0.scratch" / "epoch").touch()
    (folder / "seed0-fold0.lock").touch()
    toys.run(tmp_path)

    assert not [*folder.glob("*.scratch"), *folder.glob("*.lock")]


def test_a_link_does_not_lead_a_model_out_of_the_results(planned, tmp_path):
    store, identity = Store(tmp_path), planned.record.identity
    (outside := tmp_path / "outside").mkdir()
    (store.folder(identity) / "seed0-fold0.scratch").symlink_to(outside)
    with store.claim(identity, (0, 0)) as scratch:
        (scratch / "epoch").touch()

    assert not list(outside.iterdir())


@pytest.mark.parametrize(
    ("asked", "gpus"),
    [
        (ExecutionOptions(jobs=3), ["GPU-a", "GPU-b", "GPU-a"]),
        (ExecutionOptions(jobs=2, device="cuda:1"), [None, None]),
        (ExecutionOptions(), [None]),
    ],
)
def test_gpus_are_dealt_out_unless_one_is_named(tmp_path, monkeypatch, asked, gpus):
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho GPU-a; echo GPU-b")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)

    assert [each.get("CUDA_VISIBLE_DEVICES") for each in _environments(asked)] == gpus


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"address": "tcp://127.0.0.1:1"}, "--address needs --executor dask"),
        ({"executor": "dask", "time_limit": 5}, "--time-limit needs --executor slurm"),
        ({"executor": "dask"}, "needs its scheduler"),
        ({"executor": "slurm"}, "no `sbatch` here"),
        ({"executor": "ray"}, "'local', 'dask' or 'slurm'"),
        ({"timeout": 0}, "timeout: Input should be greater than 0"),
    ],
)
def test_options_that_cannot_work_are_refused_first(tmp_path, monkeypatch, options, message):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(BenchError, match=message):
        harness.run(toys.task(), toys.model(), data=tmp_path, results=tmp_path / "r", **options)
    assert not (tmp_path / "r").exists()


@pytest.mark.parametrize("executor", ["dask", "slurm"])
def test_an_absent_extra_names_its_install_command(tmp_path, monkeypatch, executor):
    monkeypatch.setattr(resources, "find_spec", lambda name: None)
    with pytest.raises(BenchError, match=rf"pip install 'bench-harness\[{executor}\]'"):
        resources.check_resources(ExecutionOptions(executor=executor, results=tmp_path))


def test_slurms_pickles_may_not_lie_among_results(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path / "cache"))
    with pytest.raises(BenchError, match="must not lie among results"):
        resources.check_resources(ExecutionOptions(executor="slurm", results=tmp_path))
