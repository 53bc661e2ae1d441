"""The tasks and models that a caller means, by name or as specs of their own."""

import re
import sys
from collections.abc import Sequence
from math import inf
from pathlib import Path
from typing import Any, TypeVar

from ..errors import BenchError, unknown
from ..manifest.options import ALL_ROLES, ManifestOptions
from ..manifest.task import manifest_task
from ..registry import Catalogue, Selection, installed
from ..specs.base import Implementation, Spec, reference
from ..specs.model import ModelSpec
from ..specs.task import TaskSpec
from .options import Setup, as_path

Tasks = str | TaskSpec | Sequence[str | TaskSpec]
Models = str | ModelSpec | Sequence[str | ModelSpec]

S = TypeVar("S", bound=Spec)


def get_model(name: str) -> ModelSpec:
    """An installed model, to derive your own from with `preset`."""
    return installed().models[name]


def choose_models(models: Models) -> list[Selection[ModelSpec]]:
    chosen = _select(installed().models, models)
    for model, _ in chosen:
        for code in (model.implementation, model.params):
            _check_importable(code, is_installed=model.name in installed().models)
    return chosen


def choose_tasks(
    tasks: Tasks | None, setup: Setup
) -> tuple[list[Selection[TaskSpec]], Path | None]:
    """The tasks, or the manifest as one; and where their data is, if the caller has said."""
    options = setup.get("manifest_options", ManifestOptions())
    if (tasks is None) == ("manifest" not in setup):
        raise BenchError("Give either a task or a manifest.")
    if tasks is not None:
        if options != ManifestOptions():
            raise BenchError("The options on how to read a manifest need --manifest, not --task.")
        return _select(installed().tasks, tasks), as_path(setup.get("data"))
    if "data" in setup:
        raise BenchError("--data goes with --task. A manifest's paths start from its own folder.")
    _check_manifest_options(options)
    source, taken = str(setup["manifest"]), installed().tasks.specs
    own = manifest_task(source, options, setup.get("protocol"), taken=taken)
    for remark in own.notes:
        print(remark, file=sys.stderr)
    return [Selection(own.spec, named=True)], own.folder


def _select(catalogue: Catalogue[S], wanted: Any) -> list[Selection[S]]:
    kind, chosen = catalogue.kind, dict[str, Selection[S]]()
    items = wanted if isinstance(wanted, list | tuple) else [wanted]
    for item in items or [""]:
        for spec, named in _selections(catalogue, item):
            before = chosen.get(spec.name, Selection(spec, named))
            if before.spec != spec:
                raise BenchError(f"Two different {kind}s are named {spec.name}. Rename one.")
            chosen[spec.name] = Selection(spec, named or before.named)
    return list(chosen.values())


def _selections(catalogue: Catalogue[S], item: object) -> list[Selection[S]]:
    kind = catalogue.kind
    if isinstance(item, str):
        return catalogue.select(item)
    if not isinstance(item, catalogue.spec_type):
        raise BenchError(f"A {kind} is a name or a {catalogue.spec_type.__name__}, not {item!r}.")
    if catalogue.specs.get(item.name, item) != item:
        # Its results would pass for those of the installed one, and supersede them.
        raise BenchError(
            f"{item.name} is the name of an installed {kind}, which this one differs from. "
            'Give it a name of its own, as with `.replace(name="mine")`.'
        )
    return [Selection(item, named=True)]


def _check_importable(code: Implementation, *, is_installed: bool) -> None:
    """A key covers the source in files, so a worker must run that, and no copy from memory."""
    module, _, attribute = reference(code).partition(":")
    found: object = code
    if not isinstance(code, str):
        found = sys.modules.get(module)
        for name in attribute.split("."):
            found = getattr(found, name, None)
    if module == "__main__" or (found is None and not is_installed):
        raise BenchError(
            f"{attribute} is defined in a notebook, a script or a function, so a result's key "
            "cannot cover its source, and an old score could pass for a new one. Put it at the "
            "top level of a module, as with `%%writefile my_model.py`, and import it from there."
        )
    if found not in (None, code):
        raise BenchError(f"{module} was reloaded after the ModelSpec was made. Make it again.")


def _check_manifest_options(options: ManifestOptions) -> None:
    if strange := sorted(options.columns.keys() - set(ALL_ROLES)):
        raise unknown(
            "column role", strange[0], ALL_ROLES, f"The roles are {', '.join(ALL_ROLES)}."
        )
    if options.language is not None and not re.fullmatch(r"[a-z]{2,3}", options.language):
        raise BenchError(f"{options.language!r} is not an ISO 639 code, such as en or de.")
    if options.eeg_rate is not None and not 1 <= options.eeg_rate < inf:
        raise BenchError(f"{options.eeg_rate} is not a rate in Hz, such as 256 or 173.61.")
    if options.kind == "regression" and options.positive:
        raise BenchError("A regression has no classes, so none is positive.")
