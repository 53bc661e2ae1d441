"""A copy of the project's real source, which a test edits and runs in a process of its own."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import harness
import harness_plugins
from harness.moves import current_name

# Several commands share one process, as importing torch takes longer than any of them.
DRIVER = """
import contextlib, io, json, sys
import harness, harness_plugins
from harness.cli import main

assert all(package.__file__.startswith(sys.argv[1]) for package in (harness, harness_plugins))
done = []
for words in json.loads(sys.argv[2]):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        with contextlib.redirect_stderr(io.StringIO()) as err:
            status = main(words)
    done.append({"status": status, "out": out.getvalue(), "err": err.getvalue()})
print(json.dumps(done))
"""


class SourceCopy:
    def __init__(self, folder):
        self.root, self.work = folder / "source", folder / "work"
        self.work.mkdir(parents=True, exist_ok=True)
        if not self.root.exists():
            for package in (harness, harness_plugins):
                shutil.copytree(Path(package.__file__).parent, self.root / package.__name__)

    def copied_to(self, folder):
        """With the results, the cache and the saved models so far."""
        return SourceCopy(shutil.copytree(self.root.parent, folder))

    def bench(self, *commands):
        """The status, standard output and standard error of each command."""
        words = json.dumps([[str(word) for word in command] for command in commands])
        environment = {"PYTHONPATH": str(self.root), "BENCH_CACHE_DIR": str(self.work / "cache")}
        done = subprocess.run(
            [sys.executable, "-P", "-c", DRIVER, str(self.root), words],
            cwd=self.work,
            env=os.environ | environment,
            capture_output=True,
            text=True,
        )
        assert not done.returncode, done.stderr
        return json.loads(done.stdout)

    def path(self, module):
        base = self.root.joinpath(*module.split("."))
        return base if base.is_dir() else base.with_suffix(".py")

    def edit(self, module, old, new):
        text = self.path(module).read_text(encoding="utf-8")
        assert text.count(old) == 1, f"{module} must hold {old!r} once"
        self.path(module).write_text(text.replace(old, new), encoding="utf-8")

    def reword(self):
        """Append a comment to every file, and change every docstring."""
        for path in self.root.rglob("*.py"):
            text = re.sub(r'(?m)^( *""")(?=[\w`])', r"\1Reworded. ", path.read_text("utf-8"))
            path.write_text(f"{text}# A comment.\n", encoding="utf-8")

    def move(self, moves):
        """Move modules and packages, mend what names them, and list them in `harness.moves`."""
        names = "|".join(old.rpartition(".")[2] for old in moves)
        concerned = re.compile(rf"(?:[./]|import [\w, ]*)(?:{names})\b")
        for path in [*self.root.rglob("*.py"), self.root / "harness" / "__init__.pyi"]:
            if not concerned.search(f"{path.as_posix()} {path.read_text('utf-8')}"):
                continue
            package = ".".join(path.parent.relative_to(self.root).parts)
            tree = _Renamer(package, moves).visit(ast.parse(path.read_bytes()))
            text = ast.unparse(tree)
            is_stub = path.suffix == ".pyi"
            path.write_text(text.replace("from harness.", "from .") if is_stub else text, "utf-8")
        for old, new in moves.items():
            source = self.path(old)
            target = self.root.joinpath(*new.split(".")).with_suffix(source.suffix)
            target.parent.mkdir(exist_ok=True)
            (target.parent / "__init__.py").touch()
            source.rename(target)
        with self.path("harness.moves").open("a") as file:
            file.write(f"\nMOVES.update({moves!r})\n")


class _Renamer(ast.NodeTransformer):
    def __init__(self, package, moves):
        self.package, self.moves = package, moves

    def visit_ImportFrom(self, node):
        base = resolve_name("." * node.level + (node.module or ""), self.package)
        moved = [current_name(f"{base}.{alias.name}", self.moves) for alias in node.names]
        return [
            ast.ImportFrom(module, [ast.alias(name, alias.asname or alias.name)], 0)
            for alias, (module, _, name) in zip(
                node.names, (each.rpartition(".") for each in moved), strict=True
            )
        ]

    def visit_Constant(self, node):
        is_code = isinstance(node.value, str) and node.value.startswith("harness")
        return ast.Constant(current_name(node.value, self.moves)) if is_code else node

    def visit_AnnAssign(self, node):
        """The table of earlier moves keeps its old names."""
        return node if getattr(node.target, "id", "") == "MOVES" else self.generic_visit(node)
