"""The works that a paper's folder cites, as BibTeX."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from ..digests import digest
from ..errors import BenchError
from ..leaderboard.formats.latex_text import escape
from ..specs.base import Frozen, Name
from .plugin_files import plugin_file

FILE = "references.toml"
YEAR = re.compile(r"\b(19|20)\d\d\b")
VERBATIM = {"doi", "url"}


class Work(Frozen):
    """An entry of references.toml: its BibTeX type and fields."""

    model_config = Frozen.model_config | {"extra": "allow"}

    cited_as: tuple[str, ...] = ()  # the ways in which the plugin's citations name it
    type: Name = "misc"

    @property
    def fields(self) -> dict[str, str]:
        return {name: str(value) for name, value in (self.model_extra or {}).items()}


class Mention(NamedTuple):
    start: int
    end: int
    key: str


class Bibliography:
    """Collects the works as they are cited."""

    def __init__(self) -> None:
        self.works: dict[str, Work] = {}

    def cite(self, citation: str, plugin: str | None) -> list[str]:
        """The keys of the works in a citation, from the references of the plugin that wrote it.

        One that is not among them gets an entry that holds the citation's own words.
        """
        known = _works(plugin)
        mentions = sorted(
            Mention(*found.span(), key)
            for key, work in known.items()
            for words in work.cited_as
            if (found := re.search(rf"(?<!\w){re.escape(words)}(?!\w)", citation))
        )
        year = YEAR.search(citation)
        keys = list(dict.fromkeys(mention.key for mention in mentions))
        self.works |= {key: known[key] for key in keys}
        if citation and (not mentions or (year and year.end() <= mentions[0].start)):
            key = f"work_{digest(citation)[:6]}"
            keys.insert(0, self.add(key, key=citation, note=citation.rstrip(".")))
        return keys

    def add(self, key: str, /, **fields: str) -> str:
        """A @misc entry. Without an author it needs a field `key`, by which BibTeX sorts it."""
        self.works[key] = Work.model_validate(fields)
        return key

    @property
    def untitled(self) -> list[str]:
        return sorted(key for key, work in self.works.items() if "title" not in work.fields)

    def bibtex(self) -> str:
        return "\n".join(_entry(key, work) for key, work in sorted(self.works.items()))


def _works(plugin: str | None) -> Mapping[str, Work]:
    try:
        return TypeAdapter(dict[Name, Work]).validate_python(plugin_file(plugin, FILE))
    except ValidationError as error:
        cause = error.errors()[0]
        where = ".".join(map(str, cause["loc"]))
        raise BenchError(f"{FILE} of {plugin}: {where}: {cause['msg']}") from error


def _entry(key: str, work: Work) -> str:
    lines = [f"  {name} = {{{_value(name, text)}}},\n" for name, text in work.fields.items()]
    return f"@{work.type}{{{key},\n{''.join(lines)}}}\n"


def _value(name: str, text: str) -> str:
    if name in VERBATIM:
        return text
    if name == "pages":
        return text.replace("-", "--")
    # BibTeX counts braces, escaped or not.
    escaped = escape(text.replace("{", "(").replace("}", ")"))
    # Braces keep a title's capitals, and keep the name of a group whole.
    is_a_group = name == "author" and "," not in text and " and " not in text
    return f"{{{escaped}}}" if name == "title" or is_a_group else escaped
