"""Plugins that a test writes, and that are gone after it."""

import sys
import tomllib
from contextlib import contextmanager
from importlib import invalidate_caches
from pathlib import Path

import pytest

from harness.cli import main
from harness.identity.locations import plugin_packages
from harness.registry import installed
from harness.testing import registration


@contextmanager
def importing_from(root):
    """Afterwards, nothing that was imported from under `root` is remembered."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "path", list(sys.path))
        try:
            yield
        finally:
            forget(root)


def forget(root):
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(root)):
            del sys.modules[name]
    for cached in (installed, registration._probe, plugin_packages):
        cached.cache_clear()
    invalidate_caches()


def install(project: Path):
    """What `pip install -e` comes to: the source on the path, with its entry points."""
    metadata = tomllib.loads((project / "pyproject.toml").read_text())["project"]
    info = project / "src" / f"{metadata['name'].replace('-', '_')}.egg-info"
    info.mkdir()
    (info / "PKG-INFO").write_text(f"Name: {metadata['name']}\nVersion: {metadata['version']}\n")
    ((group, points),) = metadata["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {module}" for name, module in points.items())]
    (info / "entry_points.txt").write_text("\n".join(lines))
    sys.path.append(str(project / "src"))
    forget(project)


def bench(capsys, *words, status=0):
    """Standard output or, of a refusal, standard error."""
    found = main([str(word) for word in words])
    out, err = capsys.readouterr()
    assert found == status, out + err
    return err if status == 2 else out
