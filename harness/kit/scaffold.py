"""Writing a plugin package that works as it is."""

import re
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..errors import BenchError, Problems
from ..hooks import ENTRY_POINT_GROUP
from ..model_file import PREFIX
from ..registry import Registry

# One that Python, pip and bench all accept.
_NAME = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)*")
LONGEST_NAME = 40


def write_plugin(name: str, kind: str, folder: Path, plugins: Registry) -> list[Path]:
    """Write every file, or none if any is in the way."""
    _check_name(name, kind, plugins)
    files = {folder / path: text for path, text in _render(name, kind).items()}
    problems = Problems(str(folder), "Nothing was written. Name another folder with --dir.")
    for path in files:
        if path.exists() or path.is_symlink():
            problems.add(f"{path} already exists")
    for parent in sorted({parent for path in files for parent in path.parents}):
        if parent.is_file():
            problems.add(f"{parent} is a file")
    problems.raise_if_any()
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    return list(files)


def _check_name(name: str, kind: str, plugins: Registry) -> None:
    if not _NAME.fullmatch(name) or len(name) > LONGEST_NAME:
        raise BenchError(
            f"{name!r} cannot name a plugin. Use up to {LONGEST_NAME} small letters, digits and "
            f"single underscores, as in my_{kind}."
        )
    if name.startswith(PREFIX) or name == "all":
        raise BenchError(f"`all` and the names that start with {PREFIX} are reserved.")
    for catalogue in plugins.catalogues.values():
        if name in catalogue:
            raise BenchError(f"There already is a {catalogue.kind} {name}. Choose another name.")


def _render(name: str, kind: str) -> dict[str, str]:
    """The package's files by their paths. The templates of `kind` are its modules."""
    templates = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    package = f"bench_plugin_{name}"
    sources = {
        "pyproject.toml": "common/pyproject.toml.jinja",
        "README.md": "common/README.md.jinja",
        f"tests/test_{name}.py": "common/test.py.jinja",
    } | {
        f"src/{package}/{Path(template).stem}": template
        for template in templates.list_templates(["jinja"])
        if template.startswith(f"{kind}/")
    }
    values = {"name": name, "kind": kind, "package": package, "group": ENTRY_POINT_GROUP}
    return {path: templates.get_template(source).render(values) for path, source in sources.items()}
