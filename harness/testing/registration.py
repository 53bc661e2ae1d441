"""Checking that a plugin loads quickly, as every `bench` command loads it."""

import os
import subprocess
import sys
from functools import cache

from ..kit import probe
from .errors import ConformanceError


def registers_lightly(plugin: str) -> None:
    """`plugin` is the module that holds the hooks."""
    done = _probe(plugin)
    if done.returncode == probe.FOUND:
        raise ConformanceError(
            f"Loading {plugin} imports {done.stdout.splitlines()[-1]}, which slows every command. "
            'Keep only specs there, and name the code in a string: "package.module:Name". '
            "`Model`, `Inputs`, `Sample` and `Predictions` need NumPy: keep them with the code."
        )
    if done.returncode:
        raise ConformanceError(f"{plugin} does not load by itself: {done.stderr.strip()}")


@cache
def _probe(plugin: str) -> subprocess.CompletedProcess[str]:
    """In a new interpreter, as this one has imported the libraries already."""
    return subprocess.run(
        [sys.executable, "-P", "-m", probe.__name__, plugin],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
        errors="replace",
    )
