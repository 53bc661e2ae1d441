"""The works that a paper's folder cites, as BibTeX."""

import re

from ..digests import digest
from ..leaderboard.formats.latex_text import escape
from ..leaderboard.works import Work, mentions, works

YEAR = re.compile(r"\b(19|20)\d\d\b")
VERBATIM = {"doi", "url"}


class Bibliography:
    """Collects the works as they are cited."""

    def __init__(self) -> None:
        self.works: dict[str, Work] = {}

    def cite(self, citation: str, plugin: str | None) -> list[str]:
        """The keys of the works in a citation, from the references of the plugin that wrote it.

        One that is not among them gets an entry that holds the citation's own words.
        """
        known, named = works(plugin), mentions(citation, plugin)
        year = YEAR.search(citation)
        keys = list(dict.fromkeys(mention.key for mention in named))
        self.works |= {key: known[key] for key in keys}
        if citation and (not named or (year and year.end() <= named[0].start)):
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
