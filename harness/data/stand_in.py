"""Writing a corpus's synthetic stand-in."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import BenchError
from ..specs.base import load
from ..specs.task import Corpus


def write_stand_in(corpus: Corpus, folder: Path) -> None:
    """The folder must be new or empty, so that a stand-in never mixes with real data."""
    if corpus.stand_in is None:
        raise BenchError(f"{corpus.title} has no stand-in.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BenchError(f"{folder} is not an empty folder. Name a new one for the stand-in.")
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".") as draft:
        load(corpus.stand_in)(Path(draft))
        for written in list(Path(draft).iterdir()):
            written.rename(folder / written.name)
