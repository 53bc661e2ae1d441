"""methods.md: what was run, as its records tell it. Citations are in Pandoc's notation."""

from ...io.synthetic import marked
from ...leaderboard.entry import from_manifest
from ..references import Bibliography
from ..selection import Selection
from .caveats import caveats
from .data import data, split
from .models import model, parameters
from .scores import results, statistics
from .software import software
from .wording import bullets, paragraph

MANIFEST = "FILE stands for a manifest and its reading flags, which are not recorded."


def methods(selection: Selection, bibliography: Bibliography) -> str:
    rows = selection.board.rows
    sections = {
        "Data": [data(selection, bibliography)],
        "Split": [paragraph(split(selection.best))],
        "Models": [model(selection, row, bibliography) for row in rows],
        "Scores and tests": list(map(paragraph, statistics(selection))),
        "Results": [bullets(results(selection))],
        "Software": [software(selection, bibliography)],
        "Caveats": [bullets(caveats(selection))],
        "Parameters and commands": [
            *[MANIFEST] * from_manifest(selection.best.record),
            *(parameters(selection, row) for row in rows),
        ],
    }
    parts = [f"# {marked('Methods', selection.board.synthetic)}"]
    for heading, paragraphs in sections.items():
        parts += [f"## {heading}", *paragraphs] if any(paragraphs) else []
    return "\n\n".join(parts) + "\n"
