"""The code that some modules can run: their own, and all that they import, by `import` lines."""

import os
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate
from pathlib import Path

from ..digests import digest
from ..errors import UnavailableError
from .libraries import library_versions
from .locations import HARNESS, counts_by_source, import_root, package_of, source_file
from .syntax import Source, read_source

# Parts of the harness that can change no number. They are left out, with all that they import.
BOOKKEEPING = (
    *("harness.atomic", "harness.cache.files", "harness.errors", "harness.hooks"),
    *("harness.identity", "harness.results.records", "harness.runner.provenance"),
    *("harness.registry", "harness.settings"),
    "harness.data.groups",  # the groups themselves are in the data's fingerprint
)
# These call a library only for a model that imports it too: torch, and the Hub's client.
LIBRARIES_NOT_COUNTED = ("harness.models.devices", "harness.specs.checkpoint")

STARTED = time.time()


@dataclass(frozen=True)
class Code:
    sources: Mapping[str, Source]  # by module

    @cached_property
    def modules(self) -> dict[str, str]:
        """The digest of each module's syntax tree."""
        return {module: source.tree for module, source in sorted(self.sources.items())}

    @cached_property
    def digest(self) -> str:
        """The same after any edit of comments, docstrings or layout."""
        return digest(self.modules)

    @cached_property
    def libraries(self) -> dict[str, str]:
        return library_versions(
            package_of(name)
            for module, source in self.sources.items()
            if module not in LIBRARIES_NOT_COUNTED
            for name in source.imports
        )

    @property
    def outside_harness(self) -> list[str]:
        """The modules of plugins, and loose files."""
        return [module for module in self.sources if package_of(module) != HARNESS]

    @property
    def plugin_text_digest(self) -> str:
        """Of the exact text. Saved models of format 1 are checked by it, so it must not change."""
        return self._text_digest(self.outside_harness)

    @property
    def harness_text_digest(self) -> str:
        return self._text_digest(self.sources.keys() - self.outside_harness)

    def _text_digest(self, modules: Iterable[str]) -> str:
        return digest({module: self.sources[module].text for module in modules})


def code_of(modules: Iterable[str]) -> Code:
    """The modules as they are on disk now, with what they import of any plugin or the harness."""
    pending = list(modules)
    for module in pending:
        if not source_file(module):
            raise UnavailableError(f"{module} has no source file, so its results have no key.")
    sources: dict[str, Source] = {}
    seen = set(pending)
    while pending:
        if path := source_file(module := pending.pop()):
            sources[module] = read_source(module, path)
            found = set(_followed(module, sources[module].imports)) - seen
            seen |= found
            pending += found
    return Code(sources)


def running_code_digest(*modules: str) -> str:
    """A cache key for the code and libraries of modules that this process has imported."""
    first, files = _when_first_used(modules, sys.modules.get(modules[0]))
    # After an edit, the code that runs here may not be the code on disk: share nothing then.
    edits = sorted(when for path in files if (when := path.stat().st_mtime) > STARTED)
    return digest(first, (os.getpid(), edits) if edits else None)


@cache
def _when_first_used(modules: tuple[str, ...], loaded: object) -> tuple[str, list[Path]]:
    """`loaded` tells apart modules that were imported under one name."""
    code = code_of(modules)
    return digest(code.digest, code.libraries), [source.path for source in code.sources.values()]


def defining_modules(values: Iterable[object]) -> list[str]:
    """Where the classes of these inputs are defined, unless in a library.

    A model runs their methods, such as `Audio.load`, without importing them.
    """
    kinds = {
        type(part)
        for value in values
        for part in (value, *(value[:1] if isinstance(value, list | tuple) else ()))
    }
    modules = {kind.__module__ for kind in kinds}
    return sorted(name for name in modules if counts_by_source(name) and source_file(name))


def shadowed_neighbours(module: str) -> list[Path]:
    """The files beside `module` that it seems to import, while Python finds others first."""
    code = code_of([module])
    folder = import_root(module, code.sources[module].path)
    imported = {
        package_of(name)
        for user in code.outside_harness
        if import_root(user, code.sources[user].path) == folder
        for name in code.sources[user].imports
    }
    return [
        path
        for name in sorted(imported)
        for path in (folder / name / "__init__.py", folder / f"{name}.py")
        if path.is_file() and not ((found := source_file(name)) and found.samefile(path))
    ]


def _followed(module: str, imports: Iterable[str]) -> Iterator[str]:
    for name in imports:
        package = package_of(name)
        if package == HARNESS:
            if name not in BOOKKEEPING:
                yield name
        elif package == package_of(module):
            yield name
        elif package_of(module) != HARNESS and counts_by_source(name):
            yield from accumulate(name.split("."), "{}.{}".format)  # its packages run too
