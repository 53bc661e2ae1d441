"""Writes api.md from the public docstrings: `python docs/api_reference.py`."""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

PAGE = Path(__file__).with_name("api.md")
HEAD = (
    "# API reference\n\n<!-- Written by `python docs/api_reference.py`, from the docstrings. -->\n"
)
BACKBONES = "harness_plugins.models.backbones"
# Each module, with its public names if they are not those of its `__all__`.
PUBLIC = {
    "harness": (),
    "harness.testing": (),
    f"{BACKBONES}.frozen_text": ("text_vectors",),
    f"{BACKBONES}.speech": ("speech_vectors",),
    f"{BACKBONES}.text": ("TextEncoder", "tokenize"),
}

SECTION = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.M)
ENTRY = re.compile(r"^(\S.*)((?:\n    .*)*)", re.M)


def public_objects() -> Iterator[tuple[str, str, Any]]:
    """Each public class and function, after its module and its name."""
    for module_name, names in PUBLIC.items():
        module = import_module(module_name)
        for name in sorted(names or module.__all__, key=str.lower):
            if inspect.isclass(item := getattr(module, name)) or inspect.isroutine(item):
                yield module_name, name, item


def sections(item: Any) -> dict[str, str]:
    """A NumPy-style docstring by heading. What comes before the first is under ""."""
    parts = ["", *SECTION.split(inspect.cleandoc(item.__doc__ or ""))]
    return {heading: text.strip() for heading, text in zip(parts[::2], parts[1::2], strict=True)}


def call(name: str, item: Any) -> str:
    if inspect.isclass(item):
        return name
    signature = inspect.signature(item)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return name + str(signature.replace(parameters=bare, return_annotation=signature.empty))


def markdown(heading: str, text: str) -> str:
    if heading == "Examples":
        return f"```pycon\n{text.replace('  # doctest: +SKIP', '')}\n```"
    if heading not in ("Parameters", "Attributes", "Returns", "Raises"):
        return f"**{heading}.** {text}" if heading else text
    entries = (f"- `{name}`: {' '.join(about.split())}" for name, about in ENTRY.findall(text))
    return f"**{heading}**\n\n" + "\n".join(entries)


def methods(item: Any) -> Iterator[str]:
    """Those that a class defines and describes, by the first paragraph."""
    for name, member in dict(vars(item)).items() if inspect.isclass(item) else ():
        is_method = inspect.isfunction(member)
        is_property = isinstance(member, property | cached_property)
        if name[0] != "_" and (is_method or is_property) and member.__doc__:
            shown = re.sub(r"\(self(, )?", "(", call(name, member)) if is_method else name
            summary = sections(member)[""].partition("\n\n")[0]
            yield f"- `{shown}`: {' '.join(summary.split())}"


def current_page() -> str:
    parts, modules = [HEAD.rstrip()], set()
    for module, name, item in public_objects():
        parts += [f"## `{module}`"] * (module not in modules)
        modules.add(module)
        parts += [f"### `{call(name, item)}`", *(markdown(*s) for s in sections(item).items())]
        if described := list(methods(item)):
            parts.append("**Methods and properties**\n\n" + "\n".join(described))
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
