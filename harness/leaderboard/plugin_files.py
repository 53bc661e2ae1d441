"""The TOML files that a plugin may keep at the top of its package."""

import tomllib
from collections.abc import Mapping
from functools import cache
from typing import Any

from ..errors import BenchError
from ..identity import source_file
from ..io.text import read_text


@cache
def plugin_file(plugin: str | None, name: str) -> Mapping[str, Any]:
    """Empty if the package of the module `plugin` has no such file."""
    package = source_file(plugin.partition(".")[0]) if plugin else None
    if not package or not (path := package.with_name(name)).exists():
        return {}
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise BenchError(f"{path}: {error}") from error
