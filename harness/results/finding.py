"""Selecting stored runs by a comma list of names and globs, or `all`."""

from fnmatch import fnmatchcase

from ..model_file import model_name
from .run import Run
from .store import Store


def find_runs(store: Store, tasks: str = "all", models: str = "all") -> list[Run]:
    """`models` may also name rows."""
    found = sorted(folder.name for folder in store.root.glob("*") if matches(tasks, folder.name))
    return [run for task in found for run in store.runs(task) if is_of(run, models)]


def is_of(run: Run, models: str) -> bool:
    return matches(models, run.record.name, run.record.identity.model)


def matches(patterns: str, *names: str) -> bool:
    words = [model_name(word.strip()).lower() for word in patterns.split(",")]
    return "all" in words or any(fnmatchcase(n.lower(), word) for n in names for word in words)
