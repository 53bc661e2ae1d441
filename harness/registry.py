"""Finding the installed plugins. Each is loaded separately, so a broken one affects no other."""

from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import Generic, NamedTuple, TypeVar

import pluggy

from . import hooks
from .errors import BenchError, unknown
from .model_file import PREFIX, file_model, names_a_file
from .specs.base import Spec
from .specs.comparison import ComparisonSpec
from .specs.lexicon import LexiconSpec
from .specs.metric import MetricSpec
from .specs.model import ModelSpec
from .specs.task import TaskSpec

DISTRIBUTION = "bench-harness"

S = TypeVar("S", bound=Spec)


class Selection(NamedTuple, Generic[S]):
    spec: S
    named: bool  # asked for by name, not through a glob or `all`


class Catalogue(Generic[S]):
    """The specs of one kind, by name.

    Parameters
    ----------
    kind
        What messages call a spec, such as "model".
    spec_type
        The class of its specs.

    Examples
    --------
    >>> installed().tasks["bonn"].inputs
    ('eeg',)
    """

    def __init__(self, kind: str, spec_type: type[S]) -> None:
        self.kind = kind
        self.spec_type = spec_type
        self.specs: dict[str, S] = {}
        self.plugins: dict[str, str] = {}  # which plugin each name came from

    def __iter__(self) -> Iterator[S]:
        return (self.specs[name] for name in sorted(self.specs))

    def __contains__(self, name: str) -> bool:
        return name in self.specs

    def __getitem__(self, name: str) -> S:
        if name not in self.specs:
            raise unknown(self.kind, name, self.specs, f"See `bench list {self.kind}s`.")
        return self.specs[name]

    def select(self, patterns: str) -> list[Selection[S]]:
        """The specs that a comma-separated list of names, globs and `all` matches, each once."""
        words = [word.strip() for word in patterns.split(",") if word.strip()]
        words = [word if names_a_file(word) else word.lower() for word in words]
        if not words:
            raise BenchError(f"Name at least one {self.kind}. See `bench list {self.kind}s`.")
        chosen: dict[str, Selection[S]] = {}
        for word in words:
            glob = "*" if word == "all" else word
            for spec in [spec for spec in self if fnmatchcase(spec.name, glob)] or [self[word]]:
                chosen[spec.name] = Selection(spec, named=spec.name in words or names_a_file(word))
        return list(chosen.values())


class ModelCatalogue(Catalogue[ModelSpec]):
    """The models. Looking up `path/to/file.py:Name` loads that file, but does not register it."""

    def __getitem__(self, name: str) -> ModelSpec:
        return file_model(name) if names_a_file(name) else super().__getitem__(name)


class Registry:
    """The specs of some plugins, in a `Catalogue` for each kind.

    Parameters
    ----------
    plugins
        The modules to load. A broken one is skipped, and described in `problems`.

    Examples
    --------
    >>> "majority" in Registry(["harness_plugins.models.baselines.majority"]).models
    True
    """

    def __init__(self, plugins: Iterable[str] = ()) -> None:
        self.tasks = Catalogue("task", TaskSpec)
        self.models = ModelCatalogue("model", ModelSpec)
        self.metrics = Catalogue("metric", MetricSpec)
        self.comparisons = Catalogue("comparison", ComparisonSpec)
        self.lexicons = Catalogue("lexicon", LexiconSpec)
        self.claim_files: list[Path] = []  # read only by the commands that need them
        self.problems: list[str] = []
        for plugin in plugins:
            self.load(plugin)

    @property
    def catalogues(self) -> Mapping[str, Catalogue]:  # type: ignore[type-arg]
        return {
            "tasks": self.tasks,
            "models": self.models,
            "metrics": self.metrics,
            "comparisons": self.comparisons,
            "lexicons": self.lexicons,
        }

    def load(self, plugin: str) -> None:
        """Add all that the module `plugin` offers or, if it is broken, none of it."""
        try:
            offers = self._call_hooks(plugin)
            claim_files = list(map(Path, offers["claims"]))
        except (Exception, SystemExit) as error:
            self.problems.append(f"plugin {plugin} is broken: {type(error).__name__}: {error}")
            return
        for kind, catalogue in self.catalogues.items():
            for spec in offers[kind]:
                self._add(catalogue, spec, plugin)
        self.claim_files += claim_files
        for module in offers["modules"]:
            self.load(module)

    def _call_hooks(self, plugin: str) -> dict[str, list]:  # type: ignore[type-arg]
        # One manager for each plugin: in a shared one, an exception would discard all results.
        manager = pluggy.PluginManager(hooks.PROJECT)
        manager.add_hookspecs(hooks)
        manager.register(resolve_name(plugin))
        manager.check_pending()
        return {
            kind: [item for answer in getattr(manager.hook, f"bench_{kind}")() for item in answer]
            for kind in [*self.catalogues, "claims", "modules"]
        }

    def _add(self, catalogue: Catalogue[S], spec: object, plugin: str) -> None:
        if not isinstance(spec, catalogue.spec_type):
            expected, found = catalogue.spec_type.__name__, type(spec).__name__
            self.problems.append(f"plugin {plugin} gave a {found} in place of a {expected}")
        elif spec.name.startswith(PREFIX):
            self.problems.append(f"plugin {plugin} names {spec.name}, but {PREFIX} is reserved")
        elif spec.name in catalogue:
            self.problems.append(
                f"plugin {plugin} repeats the {catalogue.kind} {spec.name}; "
                f"the one from {catalogue.plugins[spec.name]} is used"
            )
        else:
            catalogue.specs[spec.name] = spec
            catalogue.plugins[spec.name] = plugin


@cache
def installed() -> Registry:
    """Every installed plugin. Ours come first, so that no other can take over a built-in name."""
    points = sorted(
        entry_points(group=hooks.ENTRY_POINT_GROUP),
        key=lambda point: (not _is_ours(point), point.value),
    )
    return Registry(point.value for point in points)


@cache
def built_in() -> Registry:
    """Only the built-in plugins, for output that must not depend on what else is installed."""
    points = entry_points(group=hooks.ENTRY_POINT_GROUP)
    return Registry(point.value for point in points if _is_ours(point))


def _is_ours(point: EntryPoint) -> bool:
    return point.dist is not None and point.dist.name == DISTRIBUTION
