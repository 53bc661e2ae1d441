"""What a source file says once its comments, docstrings and layout are left out."""

import ast
from dataclasses import dataclass
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from ..digests import digest_bytes
from ..errors import UnavailableError
from .locations import HARNESS, package_of


@dataclass(frozen=True)
class Source:
    path: Path
    text: str
    tree: str  # a digest of the syntax tree
    imports: frozenset[str]  # every name that may be a module it imports, in a function or not


def read_source(module: str, path: Path) -> Source:
    try:
        return _parse(module, path, path.read_bytes())
    except (SyntaxError, ImportError, UnicodeDecodeError) as error:
        raise UnavailableError(f"{path} is broken: {error}") from error


@cache
def _parse(module: str, path: Path, content: bytes) -> Source:
    text = content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    root = ast.parse(text)
    # The harness imports every kind of input for its annotations, and a model reads few of them.
    tree = _Tree(root, skip_typing_blocks=package_of(module) == HARNESS)
    # Code that reads a docstring may compute with it, as with a prompt.
    reads_docstrings = package_of(module) != HARNESS and tree.names & {"__doc__", "getdoc"}
    outline = ast.dump(root) if reads_docstrings else tree.outline
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    imports = {resolve_name(name, package) for name in tree.imports} | tree.harness_attributes()
    return Source(path, text, digest_bytes(outline.encode()), frozenset(_behind_the_api(imports)))


class _Tree:
    """One pass over a syntax tree, which writes it out and notes the names in it.

    `ast.dump` differs between versions of Python, which keep adding fields that are empty.
    """

    def __init__(self, root: ast.Module, *, skip_typing_blocks: bool) -> None:
        self.skip_typing_blocks = skip_typing_blocks
        self.imports: set[str] = set()
        self.harness_aliases: set[str] = set()  # bound by `import harness`
        self.names: set[str] = set()  # of variables and attributes
        self.used_whole: set[str] = set()  # variables that are used other than before a dot
        self.attributes: set[tuple[str, str]] = set()
        self.outline = self._write(root, None)

    def harness_attributes(self) -> set[str]:
        """What is used of the harness after `import harness`: all of it, if that cannot be told."""
        used = {name for owner, name in self.attributes if owner in self.harness_aliases}
        everything = {"*"} if self.harness_aliases & self.used_whole else set()
        return {f"{HARNESS}.{name}" for name in used | everything}

    def _write(self, value: object, parent: ast.AST | None) -> str:
        if isinstance(value, list):
            return ",".join([self._write(each, parent) for each in value if self._runs(each)])
        if not isinstance(value, ast.AST):
            return ascii(value)
        self._note(value, parent)
        fields = [
            f"{name}[{written}]"
            for name in value._fields
            if (field := getattr(value, name, None)) is not None
            and (written := self._write(field, value))
        ]
        return f"{type(value).__name__}({''.join(fields)})"

    def _runs(self, node: object) -> bool:
        match node:
            case ast.Expr(value=ast.Constant(value=str())):
                return False
            case ast.If(test=ast.Name(id="TYPE_CHECKING"), orelse=[]):
                return not self.skip_typing_blocks
        return True

    def _note(self, node: ast.AST, parent: ast.AST | None) -> None:
        match node:
            case ast.Name(id=name):
                self.names.add(name)
                if isinstance(parent, ast.Attribute):
                    self.attributes.add((name, parent.attr))
                else:
                    self.used_whole.add(name)
            case ast.Attribute(attr=name):
                self.names.add(name)
            case ast.Import(names=aliases):
                self.imports |= {alias.name for alias in aliases}
                self.harness_aliases |= {
                    alias.asname or HARNESS
                    for alias in aliases
                    if (alias.name if alias.asname else package_of(alias.name)) == HARNESS
                }
            case ast.ImportFrom(module=module, names=aliases, level=level):
                base, dot = "." * level + (module or ""), "." if module else ""
                self.imports |= {base, *(f"{base}{dot}{alias.name}" for alias in aliases)}


def _behind_the_api(names: set[str]) -> set[str]:
    """With each public name of the harness, which is imported lazily, replaced by its module."""
    api = _public_api()
    everything = set(api.values()) if f"{HARNESS}.*" in names else set()
    return {api.get(name, name) for name in names - {HARNESS}} | everything


@cache
def _public_api() -> dict[str, str]:
    stub = ast.parse((Path(__file__).parents[1] / "__init__.pyi").read_bytes())
    return {
        f"{HARNESS}.{alias.asname or alias.name}": f"{HARNESS}.{node.module or alias.name}"
        for node in stub.body
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }
