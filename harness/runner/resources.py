"""What the chosen executor and device need."""

from importlib.util import find_spec
from pathlib import Path
from shutil import which

from ..errors import BenchError, UnavailableError
from ..models.devices import choose_device
from ..settings import cache_dir
from .capacity import cores, omp_threads
from .config import ExecutionOptions
from .unit import Workload

LIBRARIES = {"dask": "distributed", "slurm": "submitit"}
CLUSTER_OPTIONS = {"address": "dask", "partition": "slurm", "gpus": "slurm", "time_limit": "slurm"}


def unit_threads(options: ExecutionOptions, workload: Workload = "network") -> int:
    """A classical fit gets one by default, so that the number of jobs cannot change its result."""
    if options.threads:
        return options.threads
    if options.executor != "local":  # this computer's cores say nothing of the cluster's
        return omp_threads() or 1
    if workload != "network":
        return 1
    return omp_threads() or max(1, cores() // (options.jobs or 1))


def unit_device(options: ExecutionOptions) -> str:
    """A unit that was given a GPU must use it, or fail."""
    return "cuda" if options.gpus and options.device == "auto" else options.device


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
