"""The pluggy hooks. A plugin is a module in the `bench.plugins` entry point group."""

from collections.abc import Iterable
from pathlib import Path

import pluggy

from .specs.comparison import ComparisonSpec
from .specs.lexicon import LexiconSpec
from .specs.metric import MetricSpec
from .specs.model import ModelSpec
from .specs.task import TaskSpec

PROJECT = "bench"
ENTRY_POINT_GROUP = "bench.plugins"

hookimpl = pluggy.HookimplMarker(PROJECT)
hookspec = pluggy.HookspecMarker(PROJECT)


@hookspec
def bench_tasks() -> Iterable[TaskSpec]:
    """The tasks that this plugin adds."""
    raise NotImplementedError


@hookspec
def bench_models() -> Iterable[ModelSpec]:
    """The models that this plugin adds."""
    raise NotImplementedError


@hookspec
def bench_metrics() -> Iterable[MetricSpec]:
    """The metrics that this plugin adds."""
    raise NotImplementedError


@hookspec
def bench_comparisons() -> Iterable[ComparisonSpec]:
    """The statistics for comparing two rows that this plugin adds."""
    raise NotImplementedError


@hookspec
def bench_lexicons() -> Iterable[LexiconSpec]:
    """The lexicons that this plugin adds to `bench analyze`."""
    raise NotImplementedError


@hookspec
def bench_claims() -> Iterable[Path]:
    """The TOML files of the claims that this plugin adds to `bench claims`."""
    raise NotImplementedError


@hookspec
def bench_modules() -> Iterable[str]:
    """Further modules to load, each as a plugin of its own, so that one can break alone."""
    raise NotImplementedError
