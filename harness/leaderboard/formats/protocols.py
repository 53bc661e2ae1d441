"""A task's protocols, as one of its boards presents them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..board import Board, ProtocolFacts

LEAKY = "may leak"
LEAKS = "lets one group be both trained and tested on, so its scores may be too high"
GROUPED = "keeps each group on one side of every split"


class ProtocolLine(NamedTuple):
    facts: ProtocolFacts
    board: Board | None


def advice(board: Board) -> str:
    """Which protocol to trust, and why."""
    trusted, own = board.trusted_protocol, board.plain_protocol
    if board.leaks:
        purpose = " It is here because the literature uses it." * bool(board.reported)
        instead = f' Trust "{trusted}", which {GROUPED}.' if trusted else ""
        return f'The protocol "{own}" {LEAKS}.{purpose}{instead}'
    if own not in (each.name for each in board.protocols):
        return ""
    if own == trusted:
        return f'The protocol "{own}" is the one to trust: it {GROUPED}.'
    return f'The protocol "{own}" {GROUPED}. So does "{trusted}", the standard one: prefer that.'


def protocol_lines(board: Board, boards: Sequence[Board]) -> Iterator[ProtocolLine]:
    """Each protocol with every board that has had rows, or else with a blank one, or with none."""
    same_task = sorted((b for b in boards if b.task == board.task), key=in_order)
    for facts in board.protocols:
        its = [other for other in same_task if other.plain_protocol == facts.name]
        shown = [other for other in its if not other.is_blank] or its[:1]
        yield from [ProtocolLine(facts, other) for other in shown] or [ProtocolLine(facts, None)]


def in_order(board: Board) -> tuple[str, int, int, str]:
    """A sort key: by task, its default protocol first, and each before its parameters' settings."""
    names = [*(each.name for each in board.protocols), board.plain_protocol]
    return board.task, names.index(board.plain_protocol), board.protocol.count("+"), board.folder


def blank_by_task(boards: Sequence[Board]) -> dict[str, list[Board]]:
    by_task: dict[str, list[Board]] = {}
    for board in sorted(boards, key=in_order):
        if board.is_blank:
            by_task.setdefault(board.task, []).append(board)
    return by_task
