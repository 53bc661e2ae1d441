"""Which code a result came from: the plugin's source, the harness's, and the libraries'."""

import ast
import sys
import time
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.metadata import PackageNotFoundError, entry_points, packages_distributions, version
from importlib.util import find_spec, resolve_name
from itertools import accumulate
from pathlib import Path

from .digests import digest
from .errors import UnavailableError
from .hooks import ENTRY_POINT_GROUP

# The part of the harness that can change a prediction. Its digest is the version of the
# training loop, which nobody can forget to raise.
ENGINE = (
    *("training/*.py", "estimator.py", "devices.py", "runner/unit.py"),
    *("data/audio*.py", "data/inputs.py"),
)

NUMERIC_LIBRARIES = (
    *("numpy", "scipy", "sklearn", "torch", "torchvision", "transformers", "tokenizers"),
    *("timm", "librosa", "soundfile", "soxr", "opensmile", "pywt", "ot"),
)
# Finding a distribution that is not named after its package takes a second; these are known.
DISTRIBUTIONS = {
    "sklearn": "scikit-learn",
    "pywt": "pywavelets",
    "ot": "pot",
    "PyEMD": "EMD-signal",
}

STARTED = time.time()


def source_digest(*modules: str) -> str:
    """Hash the modules and the plugin code that they import, without running them.

    Plugin code is that of their own packages, of other plugins, and of loose files.
    """
    return _digest_of(source_files(modules))


@cache
def engine_digest() -> str:
    root = Path(__file__).parent
    return digest([_read(path) for pattern in ENGINE for path in sorted(root.glob(pattern))])


def library_versions(*modules: str) -> dict[str, str]:
    """The versions of the numeric libraries, and of any other that the modules import."""
    return _libraries_of(source_files(modules))


def source_and_libraries(*modules: str) -> tuple[str, dict[str, str]]:
    """`source_digest` and `library_versions`, from one walk through the imports."""
    files = source_files(modules)
    return _digest_of(files), _libraries_of(files)


def _digest_of(files: Mapping[str, Path]) -> str:
    return digest({name: _read(path) for name, path in files.items()})


def _libraries_of(files: Mapping[str, Path]) -> dict[str, str]:
    imported = {
        name.partition(".")[0] for module, path in files.items() for name in _imports(module, path)
    }
    libraries = imported - sys.stdlib_module_names - _plugin_packages() - {__package__, "__main__"}
    names = {name for package in {*libraries, *NUMERIC_LIBRARIES} for name in _providers(package)}
    return {name: found for name in sorted(names) if (found := _version(name))}


def edits_since_start(*modules: str) -> list[float]:
    """When their source changed under this process, which may then be running the older code."""
    times = (path.stat().st_mtime for path in source_files(modules).values())
    return sorted(when for when in times if when > STARTED)


def source_file(module: str) -> Path | None:
    package, *rest = module.split(".")
    if rest and (loaded := getattr(sys.modules.get(module), "__file__", None)):
        return Path(loaded) if loaded.endswith(".py") else None
    spec = find_spec(package)
    if spec is None:
        return None
    if not rest:
        return Path(spec.origin) if spec.has_location and spec.origin else None
    bases = [Path(folder, *rest) for folder in spec.submodule_search_locations or []]
    candidates = [
        path for base in bases for path in (base / "__init__.py", base.with_suffix(".py"))
    ]
    return next((path for path in candidates if path.is_file()), None)


def shadowed_neighbours(module: str) -> list[Path]:
    """The files beside `module` that it seems to import, while Python finds others first."""
    closure = source_files((module,))
    folder = _home(module, closure[module])
    imported = {
        name.partition(".")[0]
        for user, path in closure.items()
        if _home(user, path) == folder
        for name in _imports(user, path)
    }
    return [
        path
        for name in sorted(imported)
        for path in (folder / name / "__init__.py", folder / f"{name}.py")
        if path.is_file() and not ((found := source_file(name)) and found.samefile(path))
    ]


def source_files(modules: tuple[str, ...]) -> dict[str, Path]:
    for module in modules:
        if not source_file(module):
            raise UnavailableError(f"{module} has no source file, so its results have no key.")
    found: dict[str, Path] = {}
    pending = [module for module in modules if module.partition(".")[0] != __package__]
    while pending:
        module = pending.pop()
        if module not in found and (path := source_file(module)):
            found[module] = path
            pending += _plugin_imports(module, path)
    return found


def _plugin_imports(module: str, path: Path) -> Iterator[str]:
    for name in _imports(module, path):
        package = name.partition(".")[0]
        if package == module.partition(".")[0]:
            yield name
        elif package != __package__ and (package in _plugin_packages() or _is_loose(name)):
            yield from accumulate(name.split("."), "{}.{}".format)  # its packages run too


def _home(module: str, path: Path) -> Path:
    """The folder from which the module, or its outermost package, is imported."""
    return path.parents[module.count(".") + (path.name == "__init__.py")]


def _is_loose(module: str) -> bool:
    """Neither Python's own nor installed: an installed library counts by its version."""
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names or package == "__main__" or _is_installed(package):
        return False
    path = source_file(module)  # for a folder with no __init__.py, only now is there a file
    return bool(path and path.suffix == ".py" and not _among_libraries(module, path))


@cache
def _is_installed(package: str) -> bool:
    return bool((path := source_file(package)) and _among_libraries(package, path))


def _among_libraries(module: str, path: Path) -> bool:
    return any(_home(module, path).glob("*.dist-info"))


@cache
def _plugin_packages() -> set[str]:
    return {point.module.partition(".")[0] for point in entry_points(group=ENTRY_POINT_GROUP)}


def _imports(module: str, path: Path) -> Iterator[str]:
    """Every name that might be a module that `module` imports, in a function or not."""
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    try:
        yield from (resolve_name(name, package) for name in _imported_names(_read(path)))
    except (SyntaxError, ImportError) as error:
        raise UnavailableError(f"{path} is broken: {error}") from error


@cache
def _imported_names(source: str) -> list[str]:
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = "." * node.level + (node.module or "")
            dot = "." if node.module else ""
            names += [base, *(f"{base}{dot}{alias.name}" for alias in node.names)]
    return names


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig")  # which also evens out line ends


def _providers(package: str) -> list[str]:
    name = DISTRIBUTIONS.get(package, package)
    if _version(name) or not _is_installed(package):
        return [name]
    return _all_providers().get(package, [])


_all_providers = cache(packages_distributions)


@cache
def _version(distribution: str) -> str | None:
    try:
        return version(distribution)
    except PackageNotFoundError:
        return None
