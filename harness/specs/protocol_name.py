"""Task parameters as they are written after a protocol's name: `published+agreement=3`."""

import json
from collections.abc import Mapping
from typing import Any

from ..errors import BenchError


def parse_protocol(name: str) -> tuple[str, dict[str, Any]]:
    """The protocol's own name, which may be empty, and the settings after it."""
    own, *written = (part.strip() for part in name.lower().split("+"))
    settings = {}
    for setting in written:
        key, _, value = (part.strip() for part in setting.partition("="))
        if not key or not value or key in settings:
            raise BenchError(
                f"Cannot read the protocol {name!r}. Write PROTOCOL+KEY=VALUE+KEY=VALUE, "
                "with each key once."
            )
        settings[key] = _read(value)
    return own, settings


def spell_protocol(own: str, settings: Mapping[str, Any]) -> str:
    return "+".join([own, *(f"{key}={settings[key]}".lower() for key in sorted(settings))])


def _read(value: str) -> Any:
    try:
        return None if value == "none" else json.loads(value)
    except ValueError:
        return value
