"""Where a corpus is: the path given, the one recorded, the data folder, or a download."""

from pathlib import Path

from .. import settings
from ..atomic import write_atomically
from ..errors import BenchError, UnavailableError
from ..io.download import download, downloaded
from ..specs.task import Corpus, TaskSpec


def locate(task: TaskSpec, given: Path | None = None) -> Path:
    corpus = task.corpus
    if given is not None:
        if not given.exists():
            raise BenchError(f"{task.name}: there is nothing at {given}.")
        return given
    if path := on_disk(corpus):
        if not path.exists():
            raise UnavailableError(
                f"{task.name}: {corpus.title} was recorded at {path}, which is gone.\n"
                f"Record where it is now: `bench data add {task.name} PATH`."
            )
        return path
    if corpus.downloads and not settings.offline():
        return download(corpus.name, corpus.downloads)
    raise UnavailableError(how_to_obtain(task))


def on_disk(corpus: Corpus) -> Path | None:
    """The corpus's path, if it is already on this computer."""
    if _record(corpus).exists():
        return Path(_record(corpus).read_text(encoding="utf-8"))
    if (folder := settings.data_dir()) and (folder / corpus.name).exists():
        return folder / corpus.name
    return downloaded(corpus.name)


def remember(corpus: Corpus, path: Path) -> None:
    write_atomically(_record(corpus), str(path.resolve()))


def how_to_obtain(task: TaskSpec) -> str:
    corpus = task.corpus
    lines = [f"{task.name}: {corpus.title} is not on this computer."]
    if corpus.downloads:
        lines.append(f"BENCH_OFFLINE forbids `bench data fetch {task.name}` to download it.")
    lines.append(corpus.obtain)
    lines.append(f"Once you have it, register it with `bench data add {task.name} PATH`.")
    if corpus.stand_in:
        lines.append(
            f"To try things without it: `bench data synth {task.name} DIR`, then --data DIR."
        )
    return "\n".join(filter(None, lines))


def _record(corpus: Corpus) -> Path:
    return settings.config_dir() / "corpora" / corpus.name
