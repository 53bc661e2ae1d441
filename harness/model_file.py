"""A model named as `path/to/file.py:Name`.

The file is imported as a module of its own name, from a folder that joins `sys.path`. So workers
find it as they find any other, and its key knows nothing of where it lies.
"""

import re
import sys
import traceback
from importlib import import_module, invalidate_caches
from inspect import isabstract
from pathlib import Path
from types import ModuleType
from typing import Any, get_args

from pydantic import ValidationError

from .errors import BenchError, unknown
from .identity import code_of, shadowed_neighbours, source_file
from .specs.model import ModelSpec
from .specs.params import Params

PREFIX = "file_"  # of every such model's name, and of no installed model's

# The fields of a spec that the class may give as attributes.
DECLARED = (
    *("inputs", "optional_inputs", "targets", "per_language", "per_task", "profiles"),
    *("extra_training_data", "transductive", "deterministic", "version", "oldest_saved_version"),
)

_REFERENCE = re.compile(r"(?P<path>.+\.py)(:(?P<name>[^:/\\]*))?")


def names_a_file(word: str) -> bool:
    return bool(_REFERENCE.fullmatch(word))


def model_name(word: str) -> str:
    """What a model is called in results and on boards: `cnn.py:DeepNet` is `file_cnn_deep_net`."""
    if not (match := _REFERENCE.fullmatch(word)):
        return word
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", match["name"] or "")
    words = re.findall(r"[a-z0-9]+", f"{Path(match['path']).stem} {spaced}".lower())
    return PREFIX + "_".join(words)


def file_model(word: str) -> ModelSpec:
    """The spec of the class that `word` names. This runs the file."""
    match = _REFERENCE.fullmatch(word)
    assert match
    path, name = Path(match["path"]).expanduser(), match["name"]
    module = _import(path)
    model = _model_class(module, path, name)
    if not hasattr(model, "inputs"):
        raise BenchError(f'{word} does not say what it reads. Add, for one, `inputs = ("text",)`.')
    try:
        return ModelSpec(
            name=model_name(word),
            summary=(model.__doc__ or "A model in a file").strip().partition("\n")[0],
            implementation=f"{module.__name__}:{name}",
            params=_params_class(model),
            **{field: getattr(model, field) for field in DECLARED if hasattr(model, field)},
        )
    except ValidationError as error:
        causes = (f"{cause['loc'][0]}: {cause['msg']}" for cause in error.errors())
        raise BenchError(f"{word}: {'; '.join(causes)}.") from error


def _import(path: Path) -> ModuleType:
    if not path.is_file():
        raise BenchError(f"There is no file {path}.")
    folder, name = path.parent.resolve(), path.stem
    if not name.isidentifier():
        raise BenchError(f"Python cannot import {path.name}. Rename it as in my_model.py.")
    if str(folder) not in sys.path:
        sys.path.append(str(folder))  # last, so that no file in it can displace a library
    invalidate_caches()
    try:
        _refuse_shadowed(name, folder / path.name)
        module, code = import_module(name), code_of([name]).digest
    except BenchError:
        raise
    except (Exception, SystemExit) as error:
        raise BenchError(f"{path} cannot be imported: {_cause(error, folder)}") from error
    # Python would go on running the old code, under the key of the new.
    if vars(module).setdefault("__bench_code__", code) != code:
        raise BenchError(f"{path} or a module it imports was edited after loading. Restart Python.")
    return module


def _refuse_shadowed(module: str, path: Path) -> None:
    found = source_file(module)
    shadowed = shadowed_neighbours(module) if found and found.samefile(path) else [path]
    if shadowed:
        raise BenchError(
            f"Another module has the name of {', '.join(map(str, shadowed))}, and Python would "
            "import that one in its place. Rename yours."
        )


def _cause(error: BaseException, folder: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).parent == folder]
    where = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{where}"


def _model_class(module: ModuleType, path: Path, name: str | None) -> Any:
    from .models.interface import Model  # here, as it imports NumPy

    models: dict[str, Any] = {
        attribute: value
        for attribute, value in vars(module).items()
        if isinstance(value, type) and Model in value.__mro__
    }
    whole = [attribute for attribute, model in models.items() if not isabstract(model)]
    advice = f"Name one, as in {path}:{whole[-1]}." if whole else "Subclass `harness.Model`."
    if not name:
        raise BenchError(f"{path} is not followed by a model class. {advice}")
    if name not in models:
        raise unknown(f"model class in {path} named", name, whole, advice)
    if lacking := sorted(models[name].__abstractmethods__):
        raise BenchError(f"{path}:{name} has yet to define {' and '.join(lacking)}.")
    return models[name]


def _params_class(model: type) -> type[Params]:
    """The `P` of the nearest `Model[P]` among its bases or, if that is left open, its bound."""
    candidates = (
        getattr(argument, "__bound__", argument)
        for ancestor in model.__mro__
        for base in vars(ancestor).get("__orig_bases__", ())
        for argument in get_args(base)
    )
    return next(each for each in candidates if isinstance(each, type) and issubclass(each, Params))
