"""A lexicon: categories of words, for `bench analyze` to correlate with the classes."""

from .base import Implementation, Spec


class LexiconSpec(Spec):
    """Categories of words, for `bench analyze` to correlate with the classes.

    Parameters
    ----------
    name, summary
        What commands call it, and a line that describes it.
    reader
        `reader(path)` reads the user's file or, given None, the lexicon's own. Its result has
        `categories`, their names, and maps a list of texts to an array of (texts, categories).
        It raises `UnavailableError` if there is nothing to read.
    language
        The ISO 639-1 code of its own word list. A user's file may be in any language.
    obtain
        A sentence on what to do if it is unavailable.

    Examples
    --------
    >>> LexiconSpec(name="moods", summary="Mood words", reader="my_plugin.moods:read",
    ...             language="en", obtain="Ask its authors for moods.csv.")
    """

    reader: Implementation
    language: str
    obtain: str
