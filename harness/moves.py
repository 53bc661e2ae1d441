"""Where modules have moved to. Stored files keep the old names, which are translated on loading."""

from collections.abc import Mapping

# Old prefix: new prefix. A prefix is a package, a module, or a class or function in one. The
# entries apply in order, so a second move is one more entry at the end. An old prefix can never be
# used again, and an entry is never removed.
MOVES: dict[str, str] = {}


def current_name(name: str, moves: Mapping[str, str] = MOVES) -> str:
    """Today's name of "package.module", "package.module.Name" or "package.module:Name"."""
    for old, new in moves.items():
        if name == old or name.startswith((f"{old}.", f"{old}:")):
            name = new + name.removeprefix(old)
    return name
