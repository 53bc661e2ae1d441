"""The versions and machines that computed the rows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.metadata import version

from ...leaderboard.formats.answer import and_list
from ...registry import DISTRIBUTION
from ...results.run import Run
from ..references import Bibliography
from ..selection import Selection
from .wording import any_of, citing, paragraph, span

# As in CITATION.cff.
AUTHOR = "The bench developers"
TITLE = (
    "bench: a benchmark harness for recognising brain disorders and emotion from text, speech, "
    "EEG and video"
)


def software(selection: Selection, bibliography: Bibliography) -> str:
    now = version(DISTRIBUTION)
    key = bibliography.add("bench", author=AUTHOR, title=TITLE, note=f"Version {now}")
    entries = selection.entries
    withheld = [selection.names[id_] for id_, entry in entries.items() if entry.stored_summary]
    source = "computed all scores from stored predictions."
    if withheld:
        source = (
            f"took the published scores of {and_list(withheld)}, whose predictions are withheld. "
            "It computed any others from stored predictions."
        )
    scoring = citing(f"Bench {now}", [key]) + " " + paragraph([source])
    runs = [entry.run for entry in entries.values() if not entry.record.external]
    return f"{scoring} {paragraph(_provenance(runs))}" if runs else scoring


def _provenance(runs: Sequence[Run]) -> Iterator[str]:
    units = [unit.provenance for run in runs for unit in run.units.values()]
    bench, python = any_of(u.bench for u in units), any_of(u.python for u in units)
    yield f"The models ran under bench {bench} and Python {python}."
    if commits := [unit.commit for unit in units if unit.commit]:
        short = (each[:12] + " with uncommitted changes" * each.endswith("+") for each in commits)
        yield f"Their code was at commit {any_of(short)}."
    releases = defaultdict(list)
    for run in runs:
        for name, release in run.record.identity.libraries.items():
            releases[name].append(release)
    if libraries := [f"{n} {any_of(releases[n])}" for n in sorted(releases, key=str.lower)]:
        yield f"Their libraries were {and_list(libraries)}."
    yield (
        f"The system was {any_of(u.system for u in units)}, the processor "
        f"{any_of(u.processor for u in units)}, and the device {any_of(u.device for u in units)}."
    )
    yield f"The runs date from {span([unit.started[:10] for unit in units])}."
