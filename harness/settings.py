"""Where things lie on this computer, and what the environment allows."""

import os
from pathlib import Path

import platformdirs


def cache_dir() -> Path:
    """What can be made again: downloads, unpacked archives, features and transcripts."""
    return _folder("BENCH_CACHE_DIR") or platformdirs.user_cache_path("bench")


def config_dir() -> Path:
    """Holds the locations that `bench data add` records."""
    return _folder("BENCH_CONFIG_DIR") or platformdirs.user_config_path("bench")


def data_dir() -> Path | None:
    """The user's folder of corpora, one subfolder each."""
    return _folder("BENCH_DATA_DIR")


def offline() -> bool:
    """Whether downloading a corpus is forbidden."""
    return os.environ.get("BENCH_OFFLINE", "").lower() not in {"", "0", "false", "no"}


def brief_spinning() -> dict[str, str]:
    """What to add to a process's environment before it loads OpenMP, unless the user has chosen.

    GNU's threads spin 300,000 times for each other, which stalls a network while a core is taken.
    """
    is_chosen = {"GOMP_SPINCOUNT", "OMP_WAIT_POLICY"} & os.environ.keys()
    return {} if is_chosen else {"GOMP_SPINCOUNT": "1000"}


def _folder(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None
