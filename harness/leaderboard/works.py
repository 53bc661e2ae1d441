"""The works that a plugin's citations name, as its references.toml describes them."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from ..errors import BenchError
from ..specs.base import Frozen, Name
from .plugin_files import plugin_file

FILE = "references.toml"
VENUES = "journal", "booktitle", "school", "howpublished"


class Work(Frozen):
    """An entry of references.toml: its BibTeX type and fields."""

    model_config = Frozen.model_config | {"extra": "allow"}

    cited_as: tuple[str, ...] = ()  # the ways in which the plugin's citations name it
    type: Name = "misc"

    @property
    def fields(self) -> dict[str, str]:
        return {name: str(value) for name, value in (self.model_extra or {}).items()}

    @property
    def in_full(self) -> str:
        """As a line of a list of references."""
        field = self.fields.get
        names = (" ".join(name.split(", ")[::-1]) for name in field("author", "").split(" and "))
        authors = ", ".join(names).replace(", others", " et al.")
        issue = field("volume", "") + (f"({field('number')})" if field("number") else "")
        kind = "PhD thesis" * (self.type == "phdthesis")
        where = ", ".join(filter(None, [kind, *map(field, VENUES), issue, field("pages")]))
        link = f"doi:{field('doi')}" if field("doi") else field("url")
        parts = f"{authors} {field('year', '')}".strip(), field("title"), where, link
        return " ".join(part.rstrip(".") + "." * (part[-1] != "?") for part in parts if part)


class Mention(NamedTuple):
    start: int
    end: int
    key: str


def mentions(citation: str, plugin: str | None) -> list[Mention]:
    """Where the citation names one of the plugin's works, from left to right."""
    return sorted(
        Mention(*found.span(), key)
        for key, work in works(plugin).items()
        for words in work.cited_as
        if words in citation and (found := re.search(rf"(?<!\w){re.escape(words)}(?!\w)", citation))
    )


def full_references(citations: Iterable[str], plugin: str | None) -> dict[str, str]:
    """The works that the citations name, each under the words that name it."""
    return {
        citation[start:end]: works(plugin)[key].in_full
        for citation in dict.fromkeys(citations)
        for start, end, key in mentions(citation, plugin)
    }


@cache
def works(plugin: str | None) -> Mapping[str, Work]:
    try:
        return TypeAdapter(dict[Name, Work]).validate_python(plugin_file(plugin, FILE))
    except ValidationError as error:
        cause = error.errors()[0]
        where = ".".join(map(str, cause["loc"]))
        raise BenchError(f"{FILE} of {plugin}: {where}: {cause['msg']}") from error
