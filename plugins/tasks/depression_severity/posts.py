"""Finding the rows that are segments of one post, which the corpus does not record.

Its texts are those of Dreaddit (Turcan and McKeown 2019), which has the post ids. Each line of
posts.txt is a post that gave several rows, and holds the `text_key` of each of their texts.
"""

import hashlib
import re
from functools import cache
from importlib.resources import files


def post_of(text: str) -> str | None:
    """A name for the post that `text` is cut from, if other rows are cut from it too."""
    return _posts().get(text_key(text))


def text_key(text: str) -> str:
    """Only ASCII letters and digits count: a spreadsheet may have changed the rest."""
    plain = re.sub(r"[^A-Za-z0-9]", "", text).lower()
    return hashlib.sha256(plain.encode()).hexdigest()[:12]


@cache
def _posts() -> dict[str, str]:
    lines = (files(__package__) / "posts.txt").read_text(encoding="ascii").splitlines()
    return {key: line for line in lines for key in line.split()}
