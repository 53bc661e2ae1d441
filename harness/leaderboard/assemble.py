"""Ranking entries into a board."""

from collections.abc import Iterator, Sequence

from ..registry import installed
from ..results.run import Run
from ..results.statistics.verdicts import PairTest, Verdict, possible_ranks
from ..specs.reported import ReportedTable
from .board import Board, Cost, Event, Metric, Row, Standing, Withdrawn, cited, rounded
from .command import filling_command, reproducing_command
from .describe import describe
from .entry import BoardKey, Entry, current_entries, distinct_labels
from .external import at_home
from .pairs import judge_entries
from .reported import against_the_best, best_first, reported_tables, set_against
from .row_file import thinned
from .summary import board_metrics
from .works import full_references

PER_UNIT = {"started", "seconds", "peak_memory", "peak_gpu_memory"}


def assemble(
    key: BoardKey,
    entries: Sequence[Entry],
    history: Sequence[Event] = (),
    stored_tests: Sequence[PairTest] = (),
    homes: Sequence[Entry] = (),
    literature: Sequence[ReportedTable] = (),
) -> Board:
    """The board of `entries`, which come oldest first. If empty, its task must be installed.

    An external test's rows find their scores at home among `homes`. `literature` is the task's
    reported tables, if the caller has read them already.
    """
    task = installed().tasks.specs.get(key.task)
    metrics = board_metrics(key.main_metric)
    sign = metrics[key.main_metric].sign
    retracted = {event.row: event.reason for event in history if event.action == "retracted"}
    current = current_entries(entries, retracted)
    # Every row is tested against the first, so ties put testable rows first.
    ranked = sorted(
        current, key=lambda e: (-sign * _mean(e), not e.evidence.seed_noise, e.label, e.id)
    )
    by_id = {entry.id: entry for entry in ranked}
    evidence, chance = {e.id: e.evidence for e in ranked}, {e.id: e.chance for e in ranked}
    verdicts = judge_entries(by_id, evidence, chance, stored_tests)
    rows = list(_rows(ranked, verdicts, homes))

    tables = [
        table
        for table in (literature or reported_tables(task) if task and not key.synthetic else ())
        if (table.protocol, table.protocol_version) == (key.protocol, key.protocol_version)
    ]
    unchanged = [row for row, e in zip(rows, ranked, strict=True) if e.record.is_as_published]
    reported = best_first(set_against(tables, unchanged, metrics), metrics[key.main_metric])
    record = entries[-1].record if entries else None
    described = describe(key, record)
    return Board(
        **described,
        folder=key.folder,
        task=key.task,
        protocol=key.protocol,
        protocol_version=key.protocol_version,
        data_fingerprint=key.data_fingerprint or None,
        synthetic=key.synthetic,
        main_metric=key.main_metric,
        metrics={
            name: Metric(**metric.model_dump(include=set(Metric.model_fields)))
            for name, metric in sorted(metrics.items())
            if metric.applies_to(described["target"])
        },
        revision=history[-1].revision if history else 0,
        history=list(history),
        rows=rows,
        pairs=[rounded(verdict.model_dump()) for verdict in verdicts],
        withdrawn=list(_withdrawn(entries, current, retracted)),
        reported=reported,
        literature_best=against_the_best(tables, rows[0], metrics, key.main_metric)
        if rows
        else None,
        reported_notes={table.label: table.note for table in tables if table.note},
        references=full_references(
            (cited(row.citation, row.source) for row in reported),
            installed().tasks.plugins.get(key.task),
        ),
        command=filling_command(key, record),
    )


def _rows(
    ranked: Sequence[Entry], verdicts: Sequence[Verdict], homes: Sequence[Entry]
) -> Iterator[Row]:
    labels, means = distinct_labels(ranked), [_mean(entry) for entry in ranked]
    against_best = {verdict.b: verdict for verdict in verdicts if verdict.a == ranked[0].id}
    ranks = possible_ranks(verdicts)
    for entry, mean in zip(ranked, means, strict=True):
        run, record = entry.run, entry.record
        rank = means.index(mean) + 1
        environments = [unit.provenance.model_dump(exclude=PER_UNIT) for unit in run.units.values()]
        yield Row(
            **dict(entry.summary),
            **record.model_dump(
                include={"name", "floor", "overrides", "backbones", "extra_training_data"}
            ),
            tuning=record.tuning,
            id=entry.id,
            label=labels[entry.id],
            rank=rank,
            possible_ranks=ranks.get(entry.id),
            standing="best" if rank == 1 else _standing(against_best[entry.id]),
            seeds=len(run.seeds),
            external=record.external is not None,
            home=at_home(record, homes),
            cost=None if record.external else _cost(run),
            curves=[thinned(run.units[seed, 0].curve) for seed in run.seeds],
            identity=record.identity,
            environments=list({str(each): each for each in environments}.values()),
            computed=entry.computed,
            command=reproducing_command(run),
        )


def _mean(entry: Entry) -> float:
    return entry.summary.scores[entry.record.main_metric].mean


def _standing(against_best: Verdict) -> Standing:
    if against_best.no_verdict:
        return "untested"
    return "behind" if against_best.winner else "tied"


def _cost(run: Run) -> Cost:
    units = [unit.provenance for unit in run.units.values()]
    return Cost(
        seconds_per_seed=rounded(sum(unit.seconds for unit in units) / len(run.seeds)),
        peak_memory=max(unit.peak_memory for unit in units),
        peak_gpu_memory=max(unit.peak_gpu_memory or 0 for unit in units) or None,
    )


def _withdrawn(
    entries: Sequence[Entry], current: Sequence[Entry], retracted: dict[str, str]
) -> Iterator[Withdrawn]:
    for position, entry in enumerate(entries):
        if entry not in current:
            later = (e for e in entries[position + 1 :] if e.variant == entry.variant)
            yield Withdrawn(
                id=entry.id,
                label=entry.label,
                score=entry.main_score,
                status="retracted" if entry.id in retracted else "superseded",
                reason=retracted.get(entry.id) or _change(entry, next(later)),
            )


def _change(old: Entry, new: Entry) -> str:
    changed = [k for k, value in old.record.identity if value != getattr(new.record.identity, k)]
    changed += ["seeds"] * (old.run.seeds != new.run.seeds)
    return f"by {new.id}, " + (f"which differs in {', '.join(changed)}" if changed else "a rerun")
