"""The tasks and models that a caller means, by name or as specs of their own."""

import re
import sys
from collections.abc import Sequence
from math import inf
from typing import TypeVar

from ..data.manifest.options import ALL_ROLES, ManifestOptions
from ..data.manifest.task import manifest_task
from ..errors import BenchError, unknown
from ..registry import Catalogue, Selection, installed
from ..runner.config import RunConfig
from ..specs.base import Implementation, Spec, reference
from ..specs.model import ModelSpec
from ..specs.task import TaskSpec, declared_tests

S = TypeVar("S", bound=Spec)


def get_model(name: str) -> ModelSpec:
    """Look up an installed model, for example to derive your own from it with `preset`.

    Parameters
    ----------
    name
        A name from `bench list models`, or "path/to/file.py:Name".

    Examples
    --------
    >>> stiff = get_model("spectral_svm").preset("stiff_svm", "A smaller C", c=0.1)
    >>> run("bonn", stiff)
    """
    return installed().models[name]


def choose_models(config: RunConfig) -> list[Selection[ModelSpec]]:
    chosen = _select(installed().models, config.model)
    for model, _ in chosen:
        for code in (model.implementation, model.params):
            _check_importable(code, is_installed=model.name in installed().models)
    return chosen


def choose_tasks(config: RunConfig) -> tuple[list[Selection[TaskSpec]], RunConfig]:
    """The tasks, or a manifest or pair as a task; and the config, with its folder as `data`."""
    config = _with_pair_spelt_out(config)
    options = config.manifest_options
    if (config.task is None) == (config.manifest is None):
        raise BenchError("Give either a task or a manifest.")
    if config.manifest is not None and config.data:
        raise BenchError("--data goes with --task. A manifest's paths start from its own folder.")
    if config.test_on is not None:
        return _choose_pair(config)
    if config.test_classes or config.test_options:
        raise BenchError("--test-classes and --test-options need --test-on.")
    if config.task is not None:
        # These two also say how to read --transcripts.
        allowed = ManifestOptions(chat_speaker=options.chat_speaker, encoding=options.encoding)
        if options != (allowed if config.transcripts else ManifestOptions()):
            raise BenchError("The options on how to read a manifest need --manifest, not --task.")
        return _select(installed().tasks, config.task), config
    _check_manifest_options(options)
    taken = installed().tasks.specs
    own = manifest_task(str(config.manifest), options, config.protocol, taken=taken)
    for remark in own.notes:
        print(remark, file=sys.stderr)
    return [Selection(own.spec, named=True)], config.replace(data=own.folder, protocol=own.protocol)


def _with_pair_spelt_out(config: RunConfig) -> RunConfig:
    """A declared pair's name, such as `bonn_to_delhi`, stands for its task and its `test_on`."""
    tasks = installed().tasks
    others = (name for name in config.task or () if isinstance(name, str) and name not in tasks)
    for name in others:
        if pair := declared_tests(tasks).get(name.lower()):
            if config.task != (name,) or config.test_on is not None:
                raise BenchError(
                    f"{name} is an external test: run it alone, and without --test-on."
                )
            return config.replace(task=(pair.train_on,), test_on=pair.test_on)
    return config


def _choose_pair(config: RunConfig) -> tuple[list[Selection[TaskSpec]], RunConfig]:
    from ..runner.external import external_task  # most runs can do without it

    for options in filter(None, [config.manifest_options, config.test_options]):
        _check_manifest_options(options)
    sources = [] if config.task is None else _select(installed().tasks, config.task)
    if len(sources) > 1:
        raise BenchError(f"--test-on takes one task to fit on, not {len(sources)}.")
    if isinstance(config.test_on, TaskSpec):
        _selections(installed().tasks, config.test_on)  # refuses an installed task's name
    task, config = external_task(sources[0].spec if sources else None, config)
    return [Selection(task, named=True)], config


def one_task(config: RunConfig) -> tuple[TaskSpec, RunConfig]:
    """`choose_tasks`, for a command that takes only one."""
    tasks, config = choose_tasks(config)
    if len(tasks) > 1:
        raise BenchError(f"This command takes one task at a time, not {len(tasks)}.")
    return tasks[0].spec, config


def one_model(config: RunConfig) -> ModelSpec:
    """`choose_models`, for a command that takes only one."""
    if len(models := choose_models(config)) > 1:
        raise BenchError(f"This command takes one model at a time, not {len(models)}.")
    return models[0].spec


def _select(catalogue: Catalogue[S], wanted: Sequence[str | S]) -> list[Selection[S]]:
    kind, chosen = catalogue.kind, dict[str, Selection[S]]()
    for item in wanted or [""]:
        for spec, named in _selections(catalogue, item):
            before = chosen.get(spec.name, Selection(spec, named))
            if before.spec != spec:
                raise BenchError(f"Two different {kind}s are named {spec.name}. Rename one.")
            chosen[spec.name] = Selection(spec, named or before.named)
    return list(chosen.values())


def _selections(catalogue: Catalogue[S], item: str | S) -> list[Selection[S]]:
    if isinstance(item, str):
        return catalogue.select(item)
    if catalogue.specs.get(item.name, item) != item:
        # Its results would be mistaken for the installed one's, and supersede them.
        raise BenchError(
            f"{item.name} is the name of an installed {catalogue.kind}, which this one differs "
            'from. Give it a name of its own, as with `.replace(name="mine")`.'
        )
    return [Selection(item, named=True)]


def _check_importable(code: Implementation, *, is_installed: bool) -> None:
    """A key covers source files, so a worker must be able to import the code from one."""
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
