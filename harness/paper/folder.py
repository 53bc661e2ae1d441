"""A paper's folder: making its files, and writing them without losing anyone's edits."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from pydantic import TypeAdapter, ValidationError

from ..atomic import write_atomically
from ..digests import digest_bytes, digest_path
from ..errors import BenchError, listed
from ..leaderboard.formats.latex_text import can_set
from .figures import figure_files
from .methods import methods
from .references import Bibliography
from .selection import Selection
from .table import results_table

INDEX = ".bench-paper.json"  # the digest of each file as it was written
DIGESTS = TypeAdapter(dict[str, str])
PREVIEW = r"""% pdflatex preview && bibtex preview && pdflatex preview && pdflatex preview
\documentclass{article}
\usepackage{booktabs,graphicx}
\begin{document}
\input{table}
\input{figures}
\clearpage
\nocite{*}
\bibliographystyle{plain}
\bibliography{references}
\end{document}
"""


class Paper(NamedTuple):
    files: dict[str, bytes]
    notes: list[str]  # what its user should check


def make_paper(selection: Selection, metrics: Sequence[str], n_reported: int) -> Paper:
    bibliography = Bibliography()
    texts = {
        "table.tex": results_table(selection, metrics, n_reported, bibliography),
        "methods.md": methods(selection, bibliography),
        "references.bib": bibliography.bibtex(),  # after all that cites
        "preview.tex": PREVIEW,
    }
    files = {name: text.encode() for name, text in texts.items()} | figure_files(selection)
    return Paper(files, _notes(selection, bibliography, files))


def write_folder(files: Mapping[str, bytes], folder: Path, *, force: bool = False) -> list[str]:
    """Replace what was written before and is unchanged. Returns notes on the files that stay."""
    if folder.exists() and not folder.is_dir():
        raise BenchError(f"{folder} is a file. Name a folder.")
    before = _written(folder)
    digests = {name: digest_bytes(content) for name, content in files.items()}
    now = {
        name: digest_path(folder / name) for name in before | digests if (folder / name).exists()
    }
    edited = [name for name in now if now[name] not in (before.get(name), digests.get(name))]
    if (at_risk := [name for name in edited if name in files]) and not force:
        raise BenchError(
            f"Nothing was written: {folder} holds your own or edited {listed(at_risk)}. Move what "
            "you want to keep, give --out another folder, or overwrite with --force."
        )
    for name, content in files.items():
        write_atomically(folder / name, content, durable=False)
    for name in now.keys() - files.keys() - {*edited}:
        (folder / name).unlink()  # a plot of other rows must not pass for one of these
    write_atomically(folder / INDEX, DIGESTS.dump_json(digests, indent=1))
    return [
        f"{name} is edited and stays, but is of earlier rows."
        for name in edited
        if name not in files
    ]


def _written(folder: Path) -> dict[str, str]:
    """Without a readable index, no file is known to be ours."""
    try:
        digests = DIGESTS.validate_json((folder / INDEX).read_bytes())
    except (FileNotFoundError, ValidationError):
        return {}
    return {name: digest for name, digest in digests.items() if Path(name).name == name}


def _notes(
    selection: Selection, bibliography: Bibliography, files: Mapping[str, bytes]
) -> list[str]:
    board, notes = selection.board, []
    for id_, entry in selection.entries.items():
        if entry.stored_summary:
            notes.append(f"{selection.names[id_]} has no curve: its predictions are not published.")
        elif entry.record.external == "labels":
            notes.append(f"{selection.names[id_]} has no curve: it has no probabilities.")
    texts = [*selection.names.values(), *board.target.classes]
    if lacking := [text for text in texts if not all(map(can_set, normalize("NFC", text)))]:
        notes.append(
            f"pdfLaTeX's fonts lack letters of {listed(lacking)}, so code points such as [U+4E2D] "
            "stand for them. --name renames a row, and `bench run --classes` a manifest's "
            "classes."
        )
    if untitled := bibliography.untitled:
        notes.append(f"Complete these in references.bib, as no title is known: {listed(untitled)}.")
    if "predicted.pdf" in files and board.access != "open":
        notes.append("predicted.pdf shows single labels of a corpus that is not open.")
    return notes
