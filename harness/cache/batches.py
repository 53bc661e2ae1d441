"""Making cached files several at a time, and sharing that work between processes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from .files import locked


def make_batches_once(
    batches: Sequence[Sequence[Path]],
    write: Callable[[list[Path]], None],
    is_whole: Callable[[Path], bool],
) -> Iterator[Path]:
    """Have `write` make each batch's missing files together, and yield each file once it is there.

    A process leaves out the files that another is making, and waits for them last.
    """
    # Files share locks, so most of those left out are free at the second try.
    for wait in (False, False, True):
        left_out = []
        for batch in batches:
            with ExitStack() as stack:
                locks = sorted({_lock(path) for path in batch})  # one order, so no deadlock
                held = {lock for lock in locks if stack.enter_context(locked(lock, wait=wait))}
                mine = [path for path in batch if _lock(path) in held]
                if missing := [path for path in mine if not is_whole(path)]:
                    write(missing)
            yield from mine
            left_out.append([path for path in batch if path not in mine])
        batches = left_out


def _lock(path: Path) -> Path:
    return path.with_name(f".{path.name[:2]}.lock")
