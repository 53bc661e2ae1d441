"""Finding models by family, cost and words. All three follow from what their specs declare."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import Any, Literal, get_args

from ..errors import BenchError
from ..identity.code import code_of
from ..identity.libraries import DISTRIBUTIONS
from ..identity.locations import is_installed, package_of
from ..models.composing import EnsembleSpec
from ..models.training.recipe import Recipe
from ..registry import installed
from ..runner.parameters import checkpoints
from ..specs.checkpoint import Checkpoint
from ..specs.model import ModelSpec, Profile, Values
from ..specs.params import Params
from ..specs.task import TaskSpec

Cost = Literal["classical", "frozen", "network", "transfer"]
COSTS: dict[Cost, str] = {
    "classical": "fits a classical estimator, with no pretrained encoder",
    "frozen": "runs a pretrained encoder once a sample, then fits a classical estimator",
    "network": "trains a network, with no pretrained encoder",
    "transfer": "trains a network with a pretrained encoder; most want a GPU, or --profile cpu",
}


class Preset:
    """A model as listings describe it. With a task, its parameters are those for that task."""

    def __init__(self, spec: ModelSpec, task: TaskSpec | None = None) -> None:
        self.spec, self.task = spec, task

    @property
    def inputs(self) -> tuple[str, ...]:
        return *self.spec.inputs, *self.spec.optional_inputs

    @cached_property
    def package(self) -> str:
        """That of the plugin that registers it. A family is a package."""
        plugin = installed().models.plugins[self.spec.name].partition(":")[0]
        return sys.modules[plugin].__package__ or plugin

    @property
    def family(self) -> str:
        return self.package.rpartition(".")[2]

    @property
    def family_summary(self) -> str:
        return (sys.modules[self.package].__doc__ or "").strip().partition("\n")[0]

    @cached_property
    def params(self) -> Params:
        return self._params("paper")

    @cached_property
    def cost(self) -> Cost:
        """In the `paper` profile. An ensemble costs what its costliest member does."""
        spec = self.spec
        if self.task or isinstance(spec, EnsembleSpec):
            values = dict(self.params)
        else:  # validating every preset would take a fifth of the listing's time
            values = spec.preset_values("", "paper", None)
        return max(_costs(spec.params, values), key=list(COSTS).index)

    @cached_property
    def description(self) -> str:
        """What it is, and the checkpoints and members that it is made of."""
        spec = self.spec
        weights = checkpoints([self.params, self._params("cpu")])
        members = [member.name for member in self._members]
        facts = spec.summary, spec.citation, self.family, self.cost, *self.inputs, *members
        return "; ".join([spec.name, *facts, *map(str, weights)])

    @cached_property
    def details(self) -> str:
        spec = self.spec
        facts = self.family_summary, *spec.notes, str(spec.per_language), str(self.params)
        return "; ".join(facts)

    @cached_property
    def imports(self) -> set[str]:
        """The top-level packages that its code, or a member's, imports."""
        specs = [self.spec, *self._members]
        return {package for spec in specs for package in _imports(spec.source_modules)}

    @property
    def _members(self) -> list[ModelSpec]:
        return self.spec.with_members(self.params)[1:]

    def _params(self, profile: Profile) -> Params:
        # A model that lacks a required value is still listed, with its defaults.
        with suppress(BenchError):
            if self.task:
                return self.spec.params_for(self.task, profile)
            return self.spec.resolve(profile=profile)
        return self.spec.params.model_construct()


def find_models(words: Iterable[str], task: TaskSpec | None = None) -> list[Preset]:
    """The installed models that match every word, and fit the task."""
    presets = [Preset(spec, task) for spec in installed().models]
    matches = [_matching(presets, word) for word in " ".join(words).split()]
    matching = (preset for preset in presets if all(preset in found for found in matches))
    return [preset for preset in matching if not (task and preset.spec.incompatibility(task))]


def _matching(presets: Sequence[Preset], word: str) -> list[Preset]:
    """Notes and parameters count only as a last resort, as they also say what a model is not."""
    occurs_in = _finder(word)
    library = _library(word)
    found = [p for p in presets if occurs_in(p.description) or (library and library in p.imports)]
    return found or [preset for preset in presets if occurs_in(preset.details)]


def _finder(word: str) -> Callable[[str], object]:
    """Ignores case and, from the start of a word, punctuation: wav2vec2 finds "wav2vec 2.0"."""
    loosely = r"[\W_]?".join(_bare(word)) or "(?!)"
    return re.compile(rf"{re.escape(word)}|(?<![^\W_]){loosely}", re.IGNORECASE).search


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _costs(kind: type[Params], values: Values) -> Iterator[Cost]:
    """Of a model, and of each member or stage whose parameters it holds."""
    fields, is_pretrained = kind.__pydantic_fields__, False
    for name, value in values.items():
        declared: Any = fields[name].annotation if name in fields else None
        if isinstance(value, Params):
            yield from _costs(type(value), dict(value))
        elif (
            isinstance(value, dict) and isinstance(declared, type) and issubclass(declared, Params)
        ):
            yield from _costs(declared, value)
        elif Checkpoint in (declared, *get_args(declared)):
            is_pretrained |= bool(value) or name == "image_encoder"  # which the user may supply
    if issubclass(kind, Recipe):
        yield "transfer" if is_pretrained else "network"
    else:
        yield "frozen" if is_pretrained else "classical"


def _library(word: str) -> str | None:
    """The installed package that `word` names, if any. Only then is the models' source read."""
    aliases = {_bare(name): package for package, name in DISTRIBUTIONS.items()}
    aliases |= {package.lower(): package for package in DISTRIBUTIONS}
    package = aliases.get(_bare(word), word.lower().replace("-", "_"))
    is_library = package.isidentifier() and package not in sys.stdlib_module_names
    return package if is_library and is_installed(package) else None


@cache
def _imports(modules: tuple[str, ...]) -> set[str]:
    with suppress(BenchError):  # a module without a source file
        code = code_of(modules)
        names = (name for module in code.outside_harness for name in code.sources[module].imports)
        return set(map(package_of, names))
    return set()
