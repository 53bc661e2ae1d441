"""Finding a module's source file without importing it, and telling libraries from source."""

import sys
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from ..hooks import ENTRY_POINT_GROUP

HARNESS = __name__.partition(".")[0]


def package_of(module: str) -> str:
    return module.partition(".")[0]


def source_file(module: str) -> Path | None:
    return _harness_file(module) if package_of(module) == HARNESS else _find_file(module)


def import_root(module: str, path: Path) -> Path:
    """The folder from which the module, or its outermost package, is imported."""
    return path.parents[module.count(".") + (path.name == "__init__.py")]


def counts_by_source(module: str) -> bool:
    """True of the harness, plugins and loose files. An installed library counts by its version."""
    package = package_of(module)
    if package == HARNESS or package in plugin_packages():
        return True
    if package in sys.stdlib_module_names or package == "__main__" or is_installed(package):
        return False
    path = source_file(module)  # a folder without an __init__.py has files only at this depth
    return bool(path and path.suffix == ".py" and not _among_libraries(module, path))


@cache
def is_installed(package: str) -> bool:
    return bool((path := source_file(package)) and _among_libraries(package, path))


@cache
def plugin_packages() -> set[str]:
    return {package_of(point.module) for point in entry_points(group=ENTRY_POINT_GROUP)}


def _among_libraries(module: str, path: Path) -> bool:
    return any(import_root(module, path).glob("*.dist-info"))


def _find_file(module: str) -> Path | None:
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


_harness_file = cache(_find_file)  # a plugin's files may come and go while a notebook runs
