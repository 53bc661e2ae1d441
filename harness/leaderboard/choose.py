"""Finding the rows that a user names, all on one board."""

from collections import defaultdict
from collections.abc import Container, Sequence

from ..errors import BenchError, unknown
from ..model_file import model_name
from ..registry import installed
from ..results.run import Run
from .entry import BoardKey, Entry, current_entries
from .ledger import Ledger
from .local import entries_by_board


def choose_rows(
    words: Sequence[str],
    runs: Sequence[Run],
    published: Sequence[Ledger] = (),
    protocol: str | None = None,
) -> dict[str, Entry]:
    """The entry that each word stands for, on one task: a local run, else a published row."""
    names = {run.record.name for run in runs}
    names |= {entry.record.name for ledger in published for entry in ledger.entries}
    words = [model_name(part.strip()) for word in words for part in _split(word, names)]
    runs = [run for run in runs if protocol in (None, run.record.identity.protocol)]
    local = [(key, all_, current_entries(all_)) for key, all_ in entries_by_board(runs).items()]
    others = [
        (key, ledger.unretracted, ledger.current)
        for ledger in published
        for key in {entry.board for entry in ledger.entries}
        if protocol in (None, key.protocol)
    ]
    boards: dict[BoardKey, dict[str, list[Entry]]] = defaultdict(dict)
    for word in words:
        own = _by_board(word, local)
        if not own:
            _refuse_unranked(word, runs)  # a published row must not stand in for it
        if not (found := own or _by_board(word, others)):
            known = {e.record.name for *_, current in [*local, *others] for e in current}
            raise unknown("run of", word, known, "Make it with `bench run`.")
        for key, entries in found.items():
            boards[key][word] = entries
    shared = [key for key, found in boards.items() if found.keys() == set(words)]
    chosen = {word: _only(word, found) for word, found in boards[_one_board(shared)].items()}
    if len({entry.id for entry in chosen.values()}) < max(len(words), 2):
        raise BenchError("Name two or more different rows.")
    return {_marked(word, entry): entry for word, entry in chosen.items()}


def choose_row(word: str, runs: Sequence[Run]) -> Entry:
    """The entry that the word stands for, among runs that share a board."""
    word, entries = (
        model_name(word.strip()),
        [e for all_ in entries_by_board(runs).values() for e in all_],
    )
    if not (found := _candidates(word, entries, current_entries(entries))):
        _refuse_unranked(word, runs)
        raise unknown("run of", word, {e.record.name for e in entries}, "Make it with `bench run`.")
    return _only(word, found)


def _marked(word: str, entry: Entry) -> str:
    is_marked = not entry.origin or word.lower() == entry.label.lower()
    return word if is_marked else f"{word} ({entry.origin})"


def _split(word: str, names: Container[str]) -> list[str]:
    """A comma list, as `bench run` takes it, unless it is a row's name."""
    return [word] if word in names else word.split(",")


def _by_board(
    word: str, boards: Sequence[tuple[BoardKey, list[Entry], list[Entry]]]
) -> dict[BoardKey, list[Entry]]:
    """What the word may mean on each board. Of two copies of a board, the first counts."""
    found = ((key, _candidates(word, entries, current)) for key, entries, current in boards[::-1])
    return {key: entries for key, entries in found if entries}


def _candidates(word: str, entries: Sequence[Entry], current: Sequence[Entry]) -> list[Entry]:
    """The closest matches. Only its id finds a version that a later one has superseded."""
    return (
        [entry for entry in entries if entry.id == word]
        or [entry for entry in current if entry.label.lower() == word.lower()]
        or [entry for entry in current if entry.record.name.lower() == word.lower()]
        or [entry for entry in current if entry.record.identity.model == word.lower()]
    )


def _refuse_unranked(word: str, runs: Sequence[Run]) -> None:
    for run in runs:
        if word.lower() in (run.record.name.lower(), run.record.identity.model):
            raise BenchError(f"{word} cannot be used: {run.unranked_because}.")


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
        folders = ", ".join(sorted(key.folder for key in preferred))
        raise BenchError(f"They are on several boards: {folders}. Give --protocol, or rows' ids.")
    return preferred[0]


def _only(word: str, found: Sequence[Entry]) -> Entry:
    if len(found) > 1:
        choices = "".join(f"\n  {entry.id}  {entry.label!r}" for entry in found)
        raise BenchError(f"{word} has several variants. Name one by its id:{choices}")
    return found[0]
