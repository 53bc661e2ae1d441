"""Keeping the checks from using the network, or weights that were downloaded earlier."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from ..runner.parameters import checkpoints
from ..specs.params import Params
from .errors import ConformanceError

ADVICE = (
    "The smoke profile must need no download. Make the weights a `Checkpoint` parameter, and in "
    'its class set `smoke = {"encoder": "random:bert"}`, or another that you build untrained.'
)

# The files that the Hub's client and torch.hub have fetched.
_DOWNLOADED = re.compile(r"models--[\w.-]+(?=[/\\])|(?<=hub[/\\]checkpoints[/\\]).+")

_open_blocks: list[list[str]] = []  # for each open `offline` block, the forbidden accesses in it


def refuse_hub_checkpoints(params: Params) -> None:
    for checkpoint in checkpoints(params):
        if not checkpoint.scheme and not Path(checkpoint.location).expanduser().exists():
            raise ConformanceError(f"It needs {checkpoint} from the Hub. {ADVICE}")


@contextmanager
def offline() -> Iterator[None]:
    """Fails if the block uses the network, even if it then falls back on something else."""
    _install_hook()
    attempts: list[str] = []
    _open_blocks.append(attempts)
    try:
        yield
    finally:
        _open_blocks.pop()
        if attempts:
            raise _refusal(attempts[0])


@cache
def _install_hook() -> None:
    sys.addaudithook(_audit)  # it cannot be removed, so outside a block it does nothing


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if _open_blocks and (access := _forbidden_access(event, arguments)):
        _open_blocks[-1].append(access)
        raise _refusal(access)


def _forbidden_access(event: str, arguments: tuple[Any, ...]) -> str | None:
    match event, arguments:
        case ("socket.getaddrinfo", (str(host), *_)) | ("socket.connect", (_, (str(host), *_))):
            return f"the network ({host})"
        case "open", (path, *_) if downloaded := _DOWNLOADED.search(str(path)):
            return f"downloaded weights ({downloaded[0]})"
    return None


def _refusal(access: str) -> ConformanceError:
    return ConformanceError(f"It reaches for {access}. {ADVICE}")
