"""Reading names, values and paths as users type them."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

Names = str | Sequence[str]  # a string may be a comma list


def split_names(names: Names) -> list[str]:
    lists = [names] if isinstance(names, str) else names
    return [word.strip() for text in lists for word in text.split(",") if word.strip()]


def parse_value(written: str) -> Any:
    """A value as people type it: JSON, or else a string."""
    try:
        return json.loads(written)
    except ValueError:
        return written


def expand_home(path: Path | str) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 - pathlib raises for an unknown ~user
