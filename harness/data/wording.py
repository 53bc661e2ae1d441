"""Lists of names in messages."""

from collections.abc import Sequence

MAX_NAMES_LISTED = 12


def listed(names: Sequence[str]) -> str:
    more = len(names) - MAX_NAMES_LISTED
    return ", ".join(names[:MAX_NAMES_LISTED]) + (f" and {more} more" if more > 0 else "")
