"""What the chosen executor and device need."""

import os
from importlib.util import find_spec
from pathlib import Path
from shutil import which

from ..errors import BenchError, UnavailableError
from ..models.devices import choose_device
from ..settings import cache_dir
from .config import ExecutionOptions

LIBRARIES = {"dask": "distributed", "slurm": "submitit"}
CLUSTER_OPTIONS = {"address": "dask", "partition": "slurm", "gpus": "slurm", "time_limit": "slurm"}


def unit_threads(options: ExecutionOptions) -> int:
    """By default OMP_NUM_THREADS if it is set, else the cores shared among the jobs."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if options.threads or asked.isdecimal():
        return options.threads or max(1, int(asked))
    if options.executor != "local":  # this computer's cores say nothing of the cluster's
        return 1
    from loky import cpu_count

    return max(1, cpu_count() // (options.jobs or 1))


def check_resources(options: ExecutionOptions) -> None:
    """Refuse an executor or device that cannot be used here."""
    executor = options.executor
    for option, needed in CLUSTER_OPTIONS.items():
        if getattr(options, option) is not None and executor != needed:
            raise BenchError(f"--{option.replace('_', '-')} needs --executor {needed}.")
    if executor in LIBRARIES and not find_spec(LIBRARIES[executor]):
        install = f"pip install 'bench-harness[{executor}]'"
        raise UnavailableError(f"--executor {executor} needs its library: {install}")
    if executor == "local" and options.device != "auto":
        choose_device(options.device)
    if executor == "dask" and not options.address:
        raise BenchError("--executor dask needs its scheduler: --address tcp://HOST:8786.")
    if executor == "slurm":
        _check_slurm(options.results)


def slurm_folder() -> Path:
    return cache_dir() / "slurm"


def _check_slurm(results: Path) -> None:
    if slurm_folder().resolve().is_relative_to(results.resolve()):
        raise BenchError(
            f"Slurm's jobs are pickles, which must not lie among results, and {slurm_folder()} "
            f"is inside {results}. Change BENCH_CACHE_DIR or --results."
        )
    if not which("sbatch"):
        raise UnavailableError("There is no `sbatch` here. Run this on a Slurm login node.")
