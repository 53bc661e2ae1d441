"""Each row's model and settings."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...errors import plural
from ...leaderboard.board import Row
from ...leaderboard.command import reproducing_command
from ...leaderboard.entry import setting
from ...leaderboard.formats.answer import and_list
from ...leaderboard.formats.markdown import code_block, escape
from ...registry import installed
from ...results.records import RunRecord, Tuning
from ...specs.range import Range
from ..references import Bibliography
from ..selection import Selection
from ..sources import model_of
from .wording import citing, paragraph


def model(selection: Selection, row: Row, bibliography: Bibliography) -> str:
    entry, identity = selection.entries[row.id], row.identity
    parts = [_heading(selection, row)]
    if kind := entry.record.external:
        imported = f"Its {kind} were made elsewhere and imported, so bench saw no training."
        return " ".join([*parts, imported, paragraph(_training(entry.record, row.seeds))])
    which = f"{identity.model}, version {identity.version}, in the {identity.profile} profile"
    parts.append(escape(f"This is the model {which}."))
    if spec := model_of(entry):
        parts.append(escape(f'Its preset is described as "{spec.summary.replace("`", "")}".'))
        if keys := bibliography.cite(spec.citation, installed().models.plugins.get(spec.name)):
            parts.append(citing(f"Source: {spec.citation.rstrip('.')}", keys) + ".")
        parts += ["It is a re-implementation."] * ("as described in" in spec.citation)
    return " ".join(
        [*parts, paragraph([*_settings(entry.record), *_training(entry.record, row.seeds)])]
    )


def parameters(selection: Selection, row: Row) -> str:
    run = selection.entries[row.id].run
    values = escape("; ".join(_assignments(run.record.identity.parameters)))
    heading = f"{_heading(selection, row)} {values}".rstrip()
    return "\n\n".join([heading, code_block([f"# {row.id}", reproducing_command(run)])])


def _heading(selection: Selection, row: Row) -> str:
    return f"**{escape(selection.name(row))}.**"


def _settings(record: RunRecord) -> Iterator[str]:
    if record.identity.inputs:
        yield f"Its input was {and_list(record.identity.inputs)}."
    if record.floor:
        yield "It is a floor: a trivial baseline that shows what a score is worth."
    if record.overrides:
        yield f"We changed the preset with {and_list(_assignments(record.overrides))}."
    if record.backbones:
        yield f"It used {and_list(record.backbones)}."
    if record.identity.transcripts:
        yield f"Its transcripts were {record.identity.transcripts}."


def _training(record: RunRecord, seeds: int) -> Iterator[str]:
    if record.extra_training_data:
        yield f"It was also trained on {record.extra_training_data}."
    if record.tuning:
        yield _tuning(record.tuning)
    yield f"Its scores are of {plural(seeds, 'seed')}."
    if record.deterministic:
        yield "It is declared deterministic."


def _tuning(tuning: Tuning) -> str:
    ranges = [
        f"{key}={values if isinstance(values, Range) else setting(values)}"
        for key, values in tuning.ranges.items()
    ]
    return (
        "Each fold chose its own parameters on its validation part, by a random search of "
        f"{plural(tuning.trials, 'trial')} over {and_list(ranges)}."
    )


def _assignments(values: Mapping[str, Any], prefix: str = "") -> list[str]:
    """As `--set` would take them."""
    found = []
    for key, value in values.items():
        if value and isinstance(value, Mapping):
            found += _assignments(value, f"{prefix}{key}.")
        else:
            found.append(f"{prefix}{key}={setting(value)}")
    return found
