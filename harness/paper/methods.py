"""methods.md: what was run, as its records tell it. Citations are in Pandoc's notation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.metadata import version
from typing import Any

import numpy as np

from ..errors import plural
from ..escaping import visible
from ..io.synthetic import marked
from ..leaderboard.board import Row
from ..leaderboard.entry import Entry, setting
from ..leaderboard.formats.markdown import escape
from ..leaderboard.formats.tables import (
    chance_text,
    gap_interval_text,
    home_line,
    interval_text,
    literature_line,
    number,
    p_text,
)
from ..leaderboard.row_file import scrubbed
from ..leaderboard.verify import changes
from ..registry import DISTRIBUTION, installed
from ..results.records import RunRecord, Tuning
from ..results.statistics.chance import NOT_ABOVE
from ..results.statistics.evidence import MAX_BLOCKS
from ..specs.range import Range
from .names import metric_name
from .references import Bibliography
from .selection import Selection
from .sources import corpus_of, protocol_summary, task_title

BENCH_TITLE = (
    "bench: a benchmark harness for recognising brain disorders and emotion from text, speech and EEG"
)


def methods(selection: Selection, bibliography: Bibliography) -> str:
    rows = selection.board.rows
    sections = {
        "Data": [" ".join(_data(selection, bibliography))],
        "Split": [_paragraph(_split(selection.best))],
        "Models": [" ".join(_model(selection, row, bibliography)) for row in rows],
        "Scores and tests": list(map(_paragraph, _statistics(selection))),
        "Results": [_list(_results(selection))],
        "Software": [" ".join(_software(selection, bibliography))],
        "Caveats": [_list(_caveats(selection))],
        "Parameters and commands": [part for row in rows for part in _details(selection, row)],
    }
    parts = [f"# {marked('Methods', selection.board.synthetic)}"]
    for heading, paragraphs in sections.items():
        parts += [f"## {heading}", *paragraphs] if any(paragraphs) else []
    return "\n\n".join(parts) + "\n"


def _data(selection: Selection, bibliography: Bibliography) -> Iterator[str]:
    record, row = selection.best.record, selection.board.rows[0]

    def named(task: str) -> str:
        citation = corpus.citation if (corpus := corpus_of(task)) else ""
        keys = bibliography.cite(citation, installed().tasks.plugins.get(task))
        return escape(task_title(task)) + _cite(keys)

    if record.synthetic:
        yield "**The data are a synthetic stand-in, and the scores mean nothing.** It imitates"
    else:
        yield "We used"
    if pairing := record.pairing:
        yield f"{named(pairing.source.task)} for fitting, and {named(pairing.test.task)} for testing."
        for side in (pairing.source, pairing.test):
            if side.asked_classes:
                yield escape(f"The classes of {side.task} were taken as {_and(side.asked_classes)}.")
            if side.left_out:
                yield escape(f"Of {side.task}, we left out {_and(side.left_out)}.")
    else:
        yield f"{named(record.identity.task)}."
    together = " of both corpora" * bool(record.pairing)
    fingerprint = record.identity.data_fingerprint
    yield f"The data{together} held {plural(record.n_samples, 'sample')} (fingerprint {fingerprint})."
    target, scored = record.target, "people" if row.by_sample else "samples"
    if row.confusion:
        sizes = np.sum(row.confusion, axis=1) // row.seeds
        classes = _and([f"{name} ({size})" for name, size in zip(target.classes, sizes, strict=True)])
        yield escape(f"The target was {target.name}, and the {row.n_scored} tested {scored} were {classes}.")
        if target.positive:
            yield escape(f"The positive class was {target.positive}.")
    else:
        yield escape(f"The target was {target.name}, a number, tested on {row.n_scored} {scored}.")


def _split(entry: Entry) -> Iterator[str]:
    record, summary = entry.record, entry.summary
    identity, folds = record.identity, record.truth
    how = f": {summary_}" if (summary_ := protocol_summary(record)) else ""
    yield f"The protocol was {identity.protocol}, version {identity.protocol_version}{how}."
    if len(folds) == 1:
        yield "There was one test set."
    elif entry.stored_summary:
        yield f"There were {len(folds)} folds."
    else:
        sizes = _span([len(fold.targets) for fold in folds])
        yield f"There were {len(folds)} folds, of {sizes} test samples each."
    yield (
        f"The tested samples formed {plural(summary.n_groups, 'group')}: a group holds those that "
        "are not independent, such as one speaker's, or copies."
    )
    if len(folds) > 1 and not entry.stored_summary and not _straddling(record):
        yield "No group was tested in more than one fold."
    if summary.by_sample:
        yield "Each person was scored once, by the mean of the predictions for their samples."
    yield f"The split's digest is {identity.folds}."


def _straddling(record: RunRecord) -> int:
    """How many groups have test samples in several folds."""
    counts = Counter(group for fold in record.truth for group in set(fold.groups))
    return sum(count > 1 for count in counts.values())


def _model(selection: Selection, row: Row, bibliography: Bibliography) -> Iterator[str]:
    entry, models = selection.entries[row.id], installed().models
    record, identity = entry.record, entry.record.identity
    yield f"**{escape(selection.name(row))}.**"
    if record.external:
        yield (
            f"Its {record.external} were made elsewhere and imported, for "
            f"{plural(row.seeds, 'seed')}. Nothing is recorded of how it was trained."
        )
        return
    which = f"the model {identity.model}, version {identity.version}, in the {identity.profile} profile"
    # The installed description is only known to be of the installed version and parameters.
    spec = models[identity.model] if _is_current(entry) else None
    if spec:
        keys = bibliography.cite(spec.citation, models.plugins.get(spec.name))
        source = f" Its source is: {spec.citation.rstrip('.')}" if spec.citation else ""
        yield escape(f'This is {which}, whose preset is described as "{_plain(spec.summary)}".{source}') + (
            f"{_cite(keys)}." if source else ""
        )
    else:
        yield escape(f"This is {which}.")
    yield _paragraph(_settings(record, row))


def _settings(record: RunRecord, row: Row) -> Iterator[str]:
    identity = record.identity
    yield f"It read {_and(identity.inputs)}." if identity.inputs else ""
    if record.floor:
        yield "It is a floor: a trivial baseline that shows what a score is worth."
    if record.overrides:
        yield f"We changed the preset with {_and(_assignments(record.overrides))}."
    if record.backbones:
        yield f"Its checkpoints were {_and(record.backbones)}."
    if identity.transcripts:
        yield f"Its transcripts were {identity.transcripts}."
    if record.extra_training_data:
        yield f"It was also trained on {record.extra_training_data}."
    if record.tuning:
        yield _tuning(record.tuning)
    yield f"The scores are of {plural(row.seeds, 'seed')}."
    if record.deterministic:
        yield "The model is declared deterministic."


def _tuning(tuning: Tuning) -> str:
    ranges = [
        f"{key} in {span if isinstance(span, Range) else setting(span)}"
        for key, span in tuning.ranges.items()
    ]
    return (
        f"Each fold chose its own parameters without its test samples, by a random search of "
        f"{plural(tuning.trials, 'trial')} over {_and(ranges)}."
    )


def _statistics(selection: Selection) -> Iterator[Sequence[str]]:
    board, record = selection.board, selection.best.record
    main = installed().metrics[board.main_metric]
    pooled = ", after pooling its predictions of all folds" * (len(record.truth) > 1)
    groups = board.rows[0].n_groups
    blocks = f", dealt into {MAX_BLOCKS} blocks" * (groups > MAX_BLOCKS)
    yield [
        f'The main metric was {metric_name(main.name)}: "{main.summary}".',
        f"Each seed was scored alone{pooled}. We report the mean over seeds, and their standard "
        "deviation without Bessel's correction.",
        (
            f"A model's 95% interval adds the variance over its seeds, if it has several, to a "
            f"jackknife over the test groups{blocks}."
        )
        * any(row.interval for row in board.rows),
    ]
    if tested := sum(pair.p_value is not None for pair in board.pairs):
        yield [
            "Models were compared by a two-sided paired t test that adds three variances: a "
            "jackknife of the difference over the test groups, each model's variance over seeds, "
            "and an allowance of one more disagreement each way.",
            f"p values have Holm's correction for {plural(tested, 'pair')} of the models shown, and "
            "p below 0.05 separates two models. A difference's interval is for its pair alone.",
            "The variation between training sets is not measured.",
        ]
    if any(row.chance and row.chance.p_value is not None for row in board.rows):
        yield [
            "Each model was also tested against chance, which is what its own predictions would "
            "score against unrelated labels. The one-sided p value is the larger of those from "
            "exchanging whole groups' labels and from a t test. No model was retrained for it."
        ]


def _results(selection: Selection) -> Iterator[str]:
    board, best = selection.board, selection.name(selection.board.rows[0])
    main, against_best = board.main_metric, board.against_best()
    unit = "%" * board.metrics[main].percent
    for row in board.rows:
        interval = f" (95% interval {interval_text(board, row.interval)})" * bool(row.interval)
        score = number(board, main, row.scores[main].mean)
        parts = [f"{selection.name(row)}: {metric_name(main)} {score}{unit}{interval}."]
        parts += [f"Against chance: {chance_text(board, row)}."] * bool(row.chance)
        if (pair := against_best.get(row.id)) and pair.no_verdict:
            parts.append(f"There is no verdict against {best}: {pair.no_verdict}.")
        elif pair:
            p = f"p = {p_text(pair.p_value)}".replace("= <", "< ")
            verdict = "behind" if pair.winner else "not separated from"
            parts.append(
                f"It is {verdict} {best}: a difference of {number(board, main, -pair.difference, '+')} "
                f"({gap_interval_text(board, pair)}; {p})."
            )
        if row.home:
            parts.append(f"At home it scores {number(board, main, row.home.score.mean)}{unit}.")
        yield " ".join(parts)
    yield from filter(None, [home_line(board), literature_line(board)])


def _software(selection: Selection, bibliography: Bibliography) -> Iterator[str]:
    scoring = version(DISTRIBUTION)
    key = bibliography.add(
        "bench", author="The bench developers", title=BENCH_TITLE, note=f"Version {scoring}"
    )
    yield f"Scores and tests were computed from the stored predictions by bench {scoring} [@{key}]."
    runs = [entry.run for entry in selection.entries.values() if not entry.record.external]
    if not runs:
        return
    units = [unit.provenance for run in runs for unit in run.units.values()]
    libraries = defaultdict(set)
    for run in runs:
        for name, release in run.record.identity.libraries.items():
            libraries[name].add(release)
    releases = [f"{name} {' or '.join(sorted(libraries[name]))}" for name in sorted(libraries, key=str.lower)]
    commits = [
        f"{unit.commit[:12]}{' with uncommitted changes' * unit.commit.endswith('+')}"
        for unit in units
        if unit.commit
    ]
    yield _paragraph(
        [
            f"The models ran under bench {_any(unit.bench for unit in units)} and Python "
            f"{_any(unit.python for unit in units)}, with {_and(releases)}." if releases else "",
            f"Their code was at commit {_any(commits)}." * bool(commits),
            f"The system was {_any(unit.system for unit in units)}, the processor "
            f"{_any(unit.processor for unit in units)}, and the device "
            f"{_any(unit.device for unit in units)}.",
            f"The runs are of {_span([unit.started[:10] for unit in units])}.",
        ]
    )


def _caveats(selection: Selection) -> Iterator[str]:
    board, record = selection.board, selection.best.record
    if (total := selection.n_scored_rows) > len(board.rows):
        yield (
            f"{total} models or variants are stored for these test samples, of which this shows "
            f"{len(board.rows)}. No test allows for that choice."
        )
    if count := _straddling(record):
        yield (
            f"{plural(count, 'group')} had samples in several folds, so models were tested on "
            "groups that they had been trained on."
        )
    if board.newer_version:
        yield f"The protocol is now at version {board.newer_version}."
    rows_with = defaultdict(list)
    for row in board.rows:
        for caveat in _row_caveats(selection, row):
            rows_with[caveat].append(selection.name(row))
    for caveat, names in rows_with.items():
        yield f"{'All models' if len(names) == len(board.rows) > 1 else _and(names)}: {caveat}."


def _row_caveats(selection: Selection, row: Row) -> Iterator[str]:
    entry = selection.entries[row.id]
    yield from row.labels
    if row.chance and row.chance.not_above:
        yield NOT_ABOVE
    if row.seeds == 1 and not entry.record.deterministic:
        yield "one seed, so the interval covers the test set alone"
    if row.identity.profile == "cpu":
        yield "run in the cpu profile, which may have smaller backbones than the published model"
    if row.identity.folds != selection.best.record.identity.folds:
        yield "its folds are not those described above"
    if row.id in selection.published:
        yield "taken from a published board"
    if row.identity.model in installed().models and not row.external and not _is_current(entry):
        yield "the installed model has another version or other parameters"


def _is_current(entry: Entry) -> bool:
    return not {*changes(entry, installed())} - {"protocol"}


def _details(selection: Selection, row: Row) -> list[str]:
    lines = [f"# {row.id}", scrubbed(row.command)]
    parameters = _assignments(row.identity.parameters)
    return [
        f"**{escape(selection.name(row))}.** {escape('; '.join(parameters))}".rstrip(),
        "\n".join(f"    {visible(line)}" for line in lines),
    ]


def _assignments(values: Mapping[str, Any], prefix: str = "") -> list[str]:
    """As `--set` would take them."""
    return [
        assignment
        for key, value in values.items()
        for assignment in (
            _assignments(value, f"{prefix}{key}.")
            if value and isinstance(value, Mapping)
            else [f"{prefix}{key}={setting(scrubbed(value))}"]
        )
    ]


def _cite(keys: Sequence[str]) -> str:
    return f" [{'; '.join(f'@{key}' for key in keys)}]" if keys else ""


def _paragraph(sentences: Iterable[str]) -> str:
    return escape(" ".join(filter(None, sentences)))


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {escape(item)}" for item in items)


def _plain(summary: str) -> str:
    return summary.replace("`", "").rstrip(".")


def _and(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _any(values: Iterable[str]) -> str:
    return " or ".join(sorted(set(filter(None, values)))) or "unknown"


def _span(values: Sequence[Any]) -> str:
    return " to ".join(map(str, dict.fromkeys([min(values), max(values)])))
