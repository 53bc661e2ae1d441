"""Errors that the user can put right. The command line prints them without a traceback."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches

MAX_NAMES_LISTED = 12


class BenchError(Exception):
    """A bad call or bad input. The message says what is wrong, where, and what to do next.

    Examples
    --------
    >>> raise BenchError("labels.csv has no column dx. Name it with --label-column.")
    """


class UnavailableError(BenchError):
    """A corpus, checkpoint, lexicon or optional library that the user has yet to obtain.

    A run that a glob chose is skipped for it, and one that was named is refused.

    Examples
    --------
    >>> raise UnavailableError("my_model needs its lexicon: give it with --set lexicon=PATH.")
    """


class Problems:
    """Collects what is wrong with some input, so that the user learns all of it at once.

    Parameters
    ----------
    subject
        What is being read, which starts the message.
    advice
        What to do about the problems, which ends it.

    Examples
    --------
    >>> problems = Problems("my_corpus", "Unpack the archive again.")
    >>> for path in paths:
    ...     with problems.at(path.name):
    ...         recordings.append(read_audio(path))
    >>> problems.raise_if_any()
    """

    def __init__(self, subject: str, advice: str = "") -> None:
        self.subject = subject
        self.advice = advice
        self.found: list[str] = []

    def add(self, problem: str) -> None:
        """Note one problem."""
        self.found.append(problem)

    @contextmanager
    def at(self, where: str) -> Iterator[None]:
        """Take an error in the block as one more problem, and go on after the block."""
        try:
            yield
        except BenchError as error:
            self.add(f"{where}: {error}")

    def raise_if_any(self) -> None:
        """Raise one `BenchError` that lists every problem, if there are any."""
        if self.found:
            lines = [f"{self.subject}: {plural(len(self.found), 'problem')}"]
            lines += [f"  {problem}" for problem in self.found]
            raise BenchError("\n".join([*lines, self.advice]).rstrip())


def unknown(kind: str, name: str, known: Iterable[str], advice: str = "") -> BenchError:
    """The error for a name that does not exist, suggesting the nearest that do."""
    nearest = get_close_matches(name.lower(), list(known))
    suggestion = f"Did you mean {' or '.join(nearest)}? " if nearest else ""
    return BenchError(f"There is no {kind} {name!r}. {suggestion}{advice}".rstrip())


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def listed(names: Sequence[str]) -> str:
    more = len(names) - MAX_NAMES_LISTED
    return ", ".join(names[:MAX_NAMES_LISTED]) + (f" and {more} more" if more > 0 else "")
