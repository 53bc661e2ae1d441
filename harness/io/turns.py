"""Who speaks when in a recording."""

from typing import NamedTuple


class Turn(NamedTuple):
    """One speaker's turn in a recording.

    Parameters
    ----------
    start, end
        In seconds from the start of the recording.
    participant
        Whether the participant speaks, and not the interviewer.

    Examples
    --------
    >>> turns = (Turn(0.0, 2.5, participant=False), Turn(2.5, 9.0, participant=True))
    >>> sum(turn.end - turn.start for turn in turns if turn.participant)
    6.5
    """

    start: float
    end: float
    participant: bool
