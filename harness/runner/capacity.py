"""The cores, memory and GPUs that this process may use."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

CGROUPS = Path("/sys/fs/cgroup")
OWN_CGROUPS = Path("/proc/self/cgroup")
# By controller, the file with a group's limit. cgroup v2 names no controller.
MEMORY_LIMIT_FILES = {"": "memory.max", "memory": "memory.limit_in_bytes"}


def omp_threads() -> int | None:
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(asked)) if asked.isdecimal() else None


def cores() -> int:
    """OMP_NUM_THREADS if it is set, else what the affinity and a container's quota allow."""
    from loky import cpu_count

    return omp_threads() or cpu_count()


def spare_memory() -> int:
    """The bytes that this process and its children may still take."""
    process = psutil.Process()
    # A cgroup's own count of its usage includes cached files, which give way when needed.
    used = sum(map(_resident, [process, *process.children(recursive=True)]))
    return min([psutil.virtual_memory().available, *(limit - used for limit in _memory_limits())])


def largest_child() -> int:
    """The resident bytes of the largest child process."""
    return max(map(_resident, psutil.Process().children()), default=0)


def gpus() -> list[str]:
    """NVIDIA's, found without torch, whose import would hold up classical models for seconds."""
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return visible.replace(",", " ").split()
    command = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    except (OSError, subprocess.CalledProcessError):
        return []


def _resident(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:  # it has ended
        return 0


def _memory_limits() -> Iterator[int]:
    """Those of this process's cgroup and its ancestors, as a container or a Slurm job sets."""
    for line in OWN_CGROUPS.read_text().splitlines() if OWN_CGROUPS.exists() else []:
        _, controller, path = line.split(":", 2)
        if file := MEMORY_LIMIT_FILES.get(controller):
            group = Path(path.lstrip("/"))
            for folder in (group, *group.parents):
                with suppress(OSError, ValueError):  # there is no such file, or it says "max"
                    yield int((CGROUPS / controller / folder / file).read_text())
