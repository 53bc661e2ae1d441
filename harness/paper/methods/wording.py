"""Plain text into Markdown, and lists into words."""

from collections.abc import Iterable, Sequence

from ...leaderboard.formats import markdown
from ...leaderboard.formats.markdown import escape


def paragraph(sentences: Iterable[str]) -> str:
    return escape(" ".join(filter(None, sentences)))


def bullets(items: Iterable[str]) -> str:
    return markdown.bullets(map(escape, items))


def citing(text: str, keys: Sequence[str]) -> str:
    return escape(text) + (f" [@{'; @'.join(keys)}]" if keys else "")


def any_of(values: Iterable[str]) -> str:
    return " or ".join(sorted(set(filter(None, values)))) or "unknown"


def span(values: Sequence[int] | Sequence[str]) -> str:
    return " to ".join(map(str, dict.fromkeys([min(values), max(values)])))
