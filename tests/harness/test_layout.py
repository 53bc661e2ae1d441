"""The boundaries that keep plugins equal and the command quick."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import harness
import harness_plugins


def absolute_imports(package):
    for path in Path(package.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield path, node.module


# From the bottom up: each may import only those before it.
LAYERS = [
    *("errors", "escaping", "digests", "atomic", "settings", "moves", "specs", "hooks", "identity"),
    *("cache", "io", "data", "model_file", "registry", "models", "transcription", "results"),
    *("runner", "tuning", "importing", "saved", "leaderboard", "explain", "analysis", "tracking"),
    *("paper", "kit", "testing", "api", "cli", "__main__", "__init__"),
]
# Each is made inside a function, when the layer above has been loaded.
UPWARD = {("model_file", "models.interface"), ("specs.model", "registry")}


def upward_imports():
    root = Path(harness.__file__).parent
    for path in root.rglob("*.py"):
        parts = path.relative_to(root).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                within = [*parts[: -node.level], *filter(None, (node.module or "").split("."))]
                for imported in [within] if within else [[alias.name] for alias in node.names]:
                    if LAYERS.index(imported[0]) > LAYERS.index(parts[0]):
                        yield ".".join(parts), ".".join(imported)


def test_a_layer_imports_only_those_below_it():
    assert set(upward_imports()) == UPWARD


def test_the_harness_imports_no_plugin():
    forbidden = {"plugins", "harness_plugins"}
    assert [i for i in absolute_imports(harness) if i[1].split(".")[0] in forbidden] == []


def test_built_in_plugins_use_the_public_api_alone():
    forbidden = ("harness.", "harness_plugins", "plugins")
    assert [i for i in absolute_imports(harness_plugins) if i[1].startswith(forbidden)] == []


@pytest.mark.parametrize("words", [["--help"], ["list", "models"], ["info", "darts_bert_block"]])
def test_looking_around_imports_no_numeric_library(words):
    command = [sys.executable, "-X", "importtime", "-m", "harness", *words]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip().split(".")[0] for line in done.stderr.splitlines()}

    assert "harness" in imported
    assert not imported & {"torch", "transformers", "sklearn", "numpy", "scipy", "pandas"}
