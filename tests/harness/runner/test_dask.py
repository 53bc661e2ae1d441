"""A real Dask scheduler and two workers, on loopback."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import psutil
import pytest
from commands import UNITS, counts, ended, is_gone, until

import harness
import toys
from harness import Range

# Even with no dashboard each opens an HTTP port, which `dashboard_address` keeps on loopback.
SCHEDULER = """
import asyncio, distributed
async def serve():
    place = dict(host="127.0.0.1", port=0, dashboard=False, dashboard_address="127.0.0.1:0")
    async with distributed.Scheduler(**place) as scheduler:
        print(scheduler.address, flush=True)
        await scheduler.finished()
asyncio.run(serve())
"""
WORKER = """
import asyncio, distributed, sys
async def serve():
    place = dict(host="127.0.0.1", dashboard=False, dashboard_address="127.0.0.1:0")
    async with distributed.Worker(sys.argv[1], nthreads=1, **place) as worker:
        print(worker.address, flush=True)
        await worker.finished()
asyncio.run(serve())
"""


@contextmanager
def dask_cluster(folder, **environment):
    processes = []

    def start(*arguments):
        settings = os.environ | environment | {"DASK_TEMPORARY_DIRECTORY": str(folder)}
        command = [sys.executable, "-c", *arguments]
        processes.append(
            subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=folder, env=settings)
        )
        return processes[-1].stdout.readline().strip()

    try:
        address = start(SCHEDULER)
        for _ in range(2):
            start(WORKER, address)
        sockets = [each for p in processes for each in psutil.Process(p.pid).net_connections()]
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
        options = f"--executor dask --address {address}"
        yield SimpleNamespace(address=address, options=options, scheduler=processes[0])
    finally:
        for process in processes:
            process.kill()
            process.communicate()


@pytest.fixture
def cluster(tmp_path):
    with dask_cluster(tmp_path) as cluster:
        yield cluster


def test_dask_gives_the_same_scores_though_one_of_its_workers_dies(study, clean, cluster):
    study.set_fault("hang")
    command = study.start(cluster.options)
    victim, _ = study.hanging(2)
    psutil.Process(victim.pid).parent().kill()
    until(lambda: is_gone(victim.pid))
    study.set_fault("")
    done = ended(command)

    assert counts(done) == (UNITS, 0, 0)
    study.assert_as(clean, done)
    assert len(study.starts) == UNITS + 1
    assert len({start.pid for start in study.starts}) == 2  # they stay warm


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_stopping_the_command_stops_its_units_on_the_cluster(study, clean, cluster, how):
    study.set_fault("hang")
    command = study.start(cluster.options)
    hanging = study.hanging(2)
    command.send_signal(how)

    assert how == signal.SIGKILL or "Repeat the command" in ended(command).err
    until(lambda: all(is_gone(start.pid) for start in hanging))
    assert counts(study.run(f"{cluster.options} --timeout 3")) == (2, 2, 2)
    study.set_fault("die once")
    study.assert_as(clean, study.run(cluster.options))


@pytest.mark.slow
def test_a_lost_or_absent_scheduler_is_a_clear_error(study, cluster):
    study.set_fault("hang")
    command = study.start(cluster.options)
    study.hanging(2)
    cluster.scheduler.kill()
    lost, absent = ended(command), study.run(cluster.options)

    assert (lost.status, absent.status) == (2, 2)
    assert "scheduler is gone" in lost.err
    assert "No Dask scheduler answers" in absent.err
    assert len(study.outputs) == 2


@pytest.mark.slow
def test_workers_with_another_library_version_fail_their_units(study, tmp_path):
    (info := tmp_path / "other" / "numpy-0.1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: numpy\nVersion: 0.1\n")
    with dask_cluster(tmp_path, PYTHONPATH=str(info.parent)) as cluster:
        done = study.run(cluster.options)

    assert counts(done) == (0, 0, UNITS)
    assert "numpy (0.1, not " in done.err
    assert study.outputs == {}


@pytest.mark.slow
def test_a_grid_and_a_search_run_there_too(study, clean, cluster, tmp_path):
    (grid := tmp_path / "grid.toml").write_text(
        f"executor = 'dask'\naddress = '{cluster.address}'\ntimeout = 200\ntask = 'bonn'\n"
        f"model = '{study.model}'\ndata = '{study.data}'\nseeds = 3\nfolds = [0, 1]\n"
        "results = 'results'"
    )
    command = subprocess.run([sys.executable, "-m", "harness", "run", "--grid", grid], check=False)
    assert (command.returncode, study.outputs) == (0, clean.outputs)

    def tuned(name, **options):
        options |= {"trials": 2, "ranges": {"noise": Range(0.1, 1)}, "results": tmp_path / name}
        return harness.tune(toys.task(), toys.model(), data=tmp_path, **options).results[0]

    there = tuned("there", executor="dask", address=cluster.address)
    assert toys.outputs(there) == toys.outputs(tuned("here"))
