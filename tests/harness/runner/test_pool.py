"""By default, workers are added for classical units, as the cores and the memory allow."""

import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from commands import until
from shared_features import Shared

import harness
import toys
from harness import Inputs, Params
from harness.registry import installed
from harness.results.records import UnitRecord
from harness.runner import capacity
from harness.runner.attempt import WorkerFailure
from harness.runner.config import ExecutionOptions
from harness.runner.executors import local
from harness.runner.executors.packing import PackedJob
from harness.runner.resources import unit_threads

GIGABYTE = 10**9
SHARED = toys.model(Shared, params=Params)


def test_the_features_of_a_single_unit_are_made_on_two_cores(tmp_path, monkeypatch):
    (makers := tmp_path / "makers").mkdir()
    monkeypatch.setenv("MAKERS", str(makers))
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    options = {"data": tmp_path, "protocol": "official"}
    default = harness.run(toys.task(), SHARED, results=tmp_path / "default", **options)
    alone = toys.run(tmp_path / "alone", of=SHARED, protocol="official")

    assert len(list(makers.iterdir())) == 2
    assert toys.outputs(default.results[0]) == toys.outputs(alone) != {}


@pytest.fixture
def pool(monkeypatch):
    """Runs jobs on four cores in pretended workers. Gives each unit's company when it began."""
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    monkeypatch.setattr(local, "POLL_SECONDS", 0.001)
    monkeypatch.setattr(local, "GROW_EVERY", 0.001)
    monkeypatch.setattr(local, "largest_child", lambda: GIGABYTE)
    workers, company = [], []

    class Worker:
        def __init__(self, environment):
            self.environment, self.is_warm, self.is_busy = environment, False, False
            workers.append(self)

        def attempt(self, packed, job, on_step, cancelled):
            if packed.warm_up and job.slow_start:
                until(cancelled)
            self.is_warm = True
            if packed.warm_up:
                return "taken"
            self.is_busy = True
            company.append((job.workload, sum(worker.is_busy for worker in workers)))
            time.sleep(0.01)
            self.is_busy = False
            provenance = SimpleNamespace(device=job.device, peak_memory=0)
            return job.reply or UnitRecord.model_construct(provenance=provenance)

        def stop(self):
            self.is_warm = False

    def run(workloads, spare=99, threads=None, **fields):
        monkeypatch.setattr(local, "spare_memory", lambda: (spare - len(workers)) * GIGABYTE)
        fields = {"device": "cpu", "reply": None, "slow_start": False, "train": {}} | fields
        jobs = [
            SimpleNamespace(workload=each, identity=SimpleNamespace(key=each), **fields)
            for each in workloads
        ]
        packer = SimpleNamespace(pack=lambda job: (PackedJob(b"", Path(), [], Path(), 1, 0), job))
        replies = local.run(jobs, packer, ExecutionOptions(threads=threads), lambda job: None)
        assert len(list(replies)) == len(jobs)
        return SimpleNamespace(workers=len(workers), company=company)

    monkeypatch.setattr(local, "Worker", Worker)
    return run


@pytest.mark.parametrize(
    ("workload", "limits", "workers"),
    [
        ("classical", {}, 4),
        ("classical", {"threads": 2}, 2),
        ("classical", {"spare": 4.5}, 3),
        ("classical", {"spare": 2}, 1),
        ("encoder", {}, 4),
        ("encoder", {"device": "NVIDIA A100"}, 1),
        ("network", {}, 1),
    ],
)
def test_workers_are_added_within_the_cores_and_the_memory(pool, workload, limits, workers):
    assert pool([workload] * 20, **limits).workers == workers


@pytest.mark.parametrize(("seconds", "workers"), [(10, 1), (1000, 2)])
def test_a_short_run_starts_one_worker_unless_it_has_long_audio(
    pool, monkeypatch, seconds, workers
):
    monkeypatch.setattr(local, "GROW_EVERY", 60)
    train = Inputs(["a"], {"audio": [SimpleNamespace(duration=seconds)]})
    assert pool(["classical"] * 5, train=train).workers == workers


def test_no_worker_is_added_after_one_has_died(pool, monkeypatch):
    monkeypatch.setattr(local, "POLL_SECONDS", 60)
    assert pool(["classical"] * 5, reply=WorkerFailure("It was killed.")).workers == 1


def test_no_unit_waits_for_a_worker_to_warm_up(pool):
    ran = pool(["classical"] * 5 + ["network", "classical"], slow_start=True)

    assert ran.workers > 1
    assert {count for _, count in ran.company} == {1}


def test_a_network_and_an_encoders_first_unit_run_alone(pool):
    company = pool(["classical"] * 12 + ["encoder"] * 12 + ["network"] * 3).company

    assert max(count for _, count in company[:12]) > 1
    assert company[12] == ("encoder", 1)
    assert company[24:] == [("network", 1)] * 3


@pytest.mark.parametrize(
    ("model", "workload"),
    [("egemaps_svm", "classical"), ("whisper_probe", "encoder"), ("lld_lstm", "network")],
)
def test_a_models_workload_follows_from_its_code(model, workload):
    spec = installed().models[model].replace(inputs=("features",))
    assert toys.plan(of=spec, profile="smoke").workload == workload


def test_a_classical_fit_has_the_same_threads_with_any_number_of_jobs(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS")
    monkeypatch.setattr("loky.cpu_count", lambda: 8)
    asked = [ExecutionOptions(jobs=jobs) for jobs in (None, 1, 4)]

    assert [unit_threads(options, "classical") for options in asked] == [1, 1, 1]
    assert [unit_threads(options, "network") for options in asked] == [8, 8, 2]


@pytest.mark.parametrize(
    ("own", "limits"),
    [
        ("0::/job/step", {"job/memory.max": "9", "job/step/memory.max": "max"}),
        ("4:memory:/job\n3:cpu:/", {"memory/job/memory.limit_in_bytes": "9"}),
        ("4:memory:/outside/a/container", {"memory/memory.limit_in_bytes": "9"}),
    ],
)
def test_a_cgroups_limit_counts(tmp_path, monkeypatch, own, limits):
    monkeypatch.setattr(capacity, "CGROUPS", tmp_path)
    monkeypatch.setattr(capacity, "OWN_CGROUPS", tmp_path / "own")
    assert capacity.spare_memory() > 0
    for name, text in {"own": own, **limits}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")

    assert capacity.spare_memory() < 0
