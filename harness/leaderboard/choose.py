"""Finding the rows that a user names, all on one board."""

from collections.abc import Sequence

from ..errors import BenchError, unknown
from ..kit.model_file import model_name
from ..registry import installed
from ..results.run import Run
from .entry import BoardKey, Entry, current_entries
from .local import entries_by_board


def choose_rows(
    words: Sequence[str], runs: Sequence[Run], protocol: str | None = None
) -> dict[str, Entry]:
    """The entry that each word stands for, among the runs of one task."""
    words = [model_name(part.strip()) for word in words for part in _split(word, runs)]
    runs = [run for run in runs if protocol in (None, run.record.identity.protocol)]
    boards = {
        key: {word: _candidates(word, entries) for word in words}
        for key, entries in entries_by_board(runs).items()
    }
    for word in words:
        if not any(found[word] for found in boards.values()):
            raise _absent(word, runs)
    shared = [key for key, found in boards.items() if all(found.values())]
    chosen = {word: _only(word, found) for word, found in boards[_one_board(shared)].items()}
    if len({entry.id for entry in chosen.values()}) < max(len(words), 2):
        raise BenchError("Name two or more different rows.")
    return {_marked(word, entry): entry for word, entry in chosen.items()}


def _marked(word: str, entry: Entry) -> str:
    is_marked = not entry.origin or word.lower() == entry.label.lower()
    return word if is_marked else f"{word} ({entry.origin})"


def _split(word: str, runs: Sequence[Run]) -> list[str]:
    """A comma list, as `bench run` takes it, unless it is a row's name."""
    return [word] if any(word == run.record.name for run in runs) else word.split(",")


def _candidates(word: str, entries: Sequence[Entry]) -> list[Entry]:
    """The closest matches. Only its id finds a version that a later one has superseded."""
    current = current_entries(entries)
    return (
        [entry for entry in entries if entry.id == word]
        or [entry for entry in current if entry.label.lower() == word.lower()]
        or [entry for entry in current if entry.record.name.lower() == word.lower()]
        or [entry for entry in current if entry.record.identity.model == word.lower()]
    )


def _absent(word: str, runs: Sequence[Run]) -> BenchError:
    for run in runs:
        if word in (run.record.name, run.record.identity.model):
            return BenchError(f"{word} cannot be compared: {run.unranked_because}.")
    return unknown("run of", word, {run.record.name for run in runs}, "Make it with `bench run`.")


def _one_board(shared: Sequence[BoardKey]) -> BoardKey:
    """Of several, the real data under the task's default protocol as it is now."""
    if not shared:
        raise BenchError("They were run under different protocols or on different data.")
    preferred = [key for key in shared if not key.synthetic] or shared
    if task := installed().tasks.specs.get(shared[0].task):
        for protocol in task.protocols:
            now = protocol.name, protocol.version
            if found := [key for key in preferred if (key.protocol, key.protocol_version) == now]:
                preferred = found
                break
    if len(preferred) > 1:
        folders = ", ".join(key.folder for key in preferred)
        raise BenchError(f"They are on several boards: {folders}. Give --protocol, or rows' ids.")
    return preferred[0]


def _only(word: str, found: Sequence[Entry]) -> Entry:
    if len(found) > 1:
        choices = "".join(f"\n  {entry.id}  {entry.label!r}" for entry in found)
        raise BenchError(f"{word} has several variants. Name one by its id:{choices}")
    return found[0]
