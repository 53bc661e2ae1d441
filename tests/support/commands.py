"""Real `bench run` processes, of the model in faulty_model.py, to disturb and to watch."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections import namedtuple
from pathlib import Path

import psutil

Start = namedtuple("Start", "unit pid resumed gpus")
Ended = namedtuple("Ended", "status out err")

UNITS = 6


class Study:
    """Three seeds on two folds of the Bonn stand-in, with a folder of its own."""

    def __init__(self, folder, data):
        self.folder, self.data, self.results = folder, data, folder / "results"
        self.model = f"{shutil.copy(Path(__file__).with_name('faulty_model.py'), folder)}:Faulty"
        self.processes = []
        (folder / "journal.txt").touch()
        self.set_fault("")

    def set_fault(self, fault):
        (self.folder / "fault.new").write_text(fault)
        (self.folder / "fault.new").replace(self.folder / "fault.txt")

    def start(self, options="", command="run", **environment):
        words = [command, "--task", "bonn", "--model", self.model, "--seeds", "3", "--folds", "0,1"]
        words += ["--data", self.data, "--results", self.results, "--json", *options.split()]
        process = subprocess.Popen(
            [sys.executable, "-m", "harness", *words],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | environment,
            # Under a shell's `&` the tests ignore Ctrl-C, and the command would inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.processes.append(process)
        return process

    def run(self, options="", **environment):
        return ended(self.start(options, **environment))

    def close(self):
        for process in self.processes:
            process.kill()
            process.communicate()

    @property
    def starts(self):
        """Each time that a model began to fit."""
        lines = (self.folder / "journal.txt").read_text().splitlines()
        return [Start(u, int(pid), r == "True", g) for u, pid, r, g in map(str.split, lines)]

    def hanging(self, count=1):
        """Waits until so many units of seed 1 have begun."""
        until(lambda: sum(start.unit.startswith("seed1") for start in self.starts) >= count)
        return [start for start in self.starts if start.unit.startswith("seed1")]

    @property
    def outputs(self):
        paths = self.results.rglob("*.unit.json")
        return {path.name: json.loads(path.read_text())["output"] for path in paths}

    @property
    def failures(self):
        return [json.loads(path.read_text()) for path in self.results.rglob("*.failed.json")]

    def assert_as(self, clean, done):
        """Nothing is lost or left over, and the scores are those of the clean run."""
        assert done.status == 0, done.err
        assert summary(done)["metrics"] == clean.metrics
        assert self.outputs == clean.outputs
        left = [p for p in self.results.rglob("seed*") if not p.name.endswith(".unit.json")]
        assert left == []


def ended(process):
    out, err = process.communicate(timeout=300)
    return Ended(process.returncode, out, err)


def summary(done):
    return json.loads(done.out)["runs"][0]


def counts(done):
    """Units computed, cached and failed."""
    assert done.out, done.err
    return tuple(summary(done)[f"units_{kind}"] for kind in ("computed", "cached", "failed"))


def until(condition):
    """The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
