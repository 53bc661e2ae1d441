"""What `bench run` prints: the plan, or the scores."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from textwrap import fill
from typing import Any, NamedTuple

from ..api.comparing import compare_entries
from ..api.metrics import Metrics
from ..api.report import RunReport, labels
from ..errors import plural
from ..io.synthetic import SYNTHETIC
from ..leaderboard.board import Home
from ..leaderboard.entry import Entry, distinct_labels
from ..leaderboard.formats.tables import AT_HOME, describe_home
from ..results.records import RunRecord
from ..results.scores import HEADLINE, Score
from ..results.statistics.chance import Chance
from ..results.store import Store
from ..runner.execute import ExecutedRun, missing_units
from ..runner.plan import Plan, Skipped
from ..runner.planned import PlannedRun
from ..transcription.progress import amount
from .common import note, print_json, print_table


def report_plan(plan: Plan, store: Store, *, as_json: bool) -> None:
    runs: list[dict[str, Any]] = []
    for planned in plan.runs:
        missing = len(missing_units(planned, store))
        counts = {"units_computed": 0, "units_cached": len(planned.units) - missing}
        counts |= {"units_failed": 0, "units_to_compute": missing}
        counts["to_transcribe"] = len(planned.to_transcribe)
        runs.append(_header(planned) | counts)
    if as_json:
        print_json({"runs": runs, "skipped": [asdict(skipped) for skipped in plan.skipped]})
        return
    _note_skipped(plan.skipped)
    for task, texts in {r.task.name: r.transcripts for r in plan.runs if r.transcripts}.items():
        if recordings := texts.missing:
            note(f"{task}: {amount(recordings)} to transcribe first, with {texts.source}")
    rows = (
        [
            *(run[key] for key in ("task", "protocol", "model", "profile", "n_samples", "seeds")),
            *(len(run["folds"]), run["units_cached"], run["units_to_compute"]),
            ", ".join(_plan_remarks(run)),
        ]
        for run in runs
    )
    columns = "task", "protocol", "model", "profile", "samples", "seeds", "folds"
    print_table(rows, [*columns, "stored", "to compute", ""])


def report_results(report: RunReport, *, as_json: bool) -> None:
    note_failures(report)
    if as_json:
        print_json(results_document(report))
        return
    _note_skipped(report.skipped)
    print_scores(report)


def note_failures(report: RunReport) -> None:
    for result in report.results:
        if result.failed:
            folder = report.store.folder(result.run.record.identity)
            note(
                f"{plural(len(result.failed), 'unit')} failed; the tracebacks are in {folder}. "
                "Repeat the command to try them again."
            )


class Scored(NamedTuple):
    result: ExecutedRun
    scores: dict[str, Score]
    sample_scores: dict[str, Score]
    chance: Chance | None
    home: Home | None

    @property
    def record(self) -> RunRecord:
        return self.result.run.record


def results_document(report: RunReport) -> dict[str, Any]:
    runs = list(map(_document, _scored(report)))
    return {"runs": runs, "skipped": [asdict(entry) for entry in report.skipped]}


def print_scores(report: RunReport) -> None:
    """One table for each group of runs that share a heading and their data."""
    tables = defaultdict(list)
    for row in _scored(report):
        tables[_heading(row.record), row.record.identity.data_fingerprint].append(row)
    for (heading, _), scored in tables.items():
        print(f"\n{heading}\n")
        _print_table(scored, report.metrics)


def _scored(report: RunReport) -> Iterator[Scored]:
    return map(
        Scored, report.results, report.scores, report.sample_scores, report.chance, report.at_home
    )


def log_to_wandb(report: RunReport) -> None:
    from .report import log_runs  # it imports the leaderboard's formats, which a run can do without

    log_runs(report.runs)


def _plan_remarks(run: dict[str, Any]) -> list[str]:
    applies = {SYNTHETIC: run["synthetic"], "on validation": run["split"] == "validation"}
    overrides = (f"{key}={value}" for key, value in run["overrides"].items())
    return [*(remark for remark, true in applies.items() if true), *overrides]


def _header(planned: PlannedRun) -> dict[str, Any]:
    record = planned.preview
    keys = {"task", "protocol", "model", "profile", "split", "data_fingerprint", "transcripts"}
    return record.identity.model_dump(include=keys) | {
        **record.model_dump(
            include={"name", "overrides", "backbones", "synthetic", "n_samples", "seeds"}
        ),
        "key": record.identity.key,
        "folds": list(planned.chosen_folds),
    }


def _document(scored: Scored) -> dict[str, Any]:
    result, scores, sample_scores, chance, home = scored
    return _header(result.planned) | {
        "units_computed": len(result.attempted) - len(result.failed),
        "units_cached": len(result.planned.units) - len(result.attempted),
        "units_failed": len(result.failed),
        "labels": labels(result),
        "tuning": (tuning := result.run.record.tuning) and tuning.model_dump(mode="json"),
        "metrics": {name: score.model_dump() for name, score in scores.items()},
        "scored_by": "person" if scored.record.n_people else "sample",
        "metrics_by_sample": {name: score.model_dump() for name, score in sample_scores.items()},
        "chance": chance and chance.model_dump(),
        "at_home": home and home.model_dump(),
    }


def _heading(record: RunRecord) -> str:
    identity = record.identity
    people = f", scored by person ({record.n_people})" if record.n_people else ""
    samples = plural(record.n_samples, "sample")
    if record.pairing and identity.split == "test":
        samples = plural(len(record.truth[0].ids), "test sample")
    return (
        f"{identity.task}: protocol {identity.protocol}, profile {identity.profile}, "
        f"{samples}{people}, {plural(record.seeds, 'seed')}"
    )


def _print_table(scored: Sequence[Scored], chosen: Metrics) -> None:
    record = scored[0].record
    asked = chosen.asked_for(record.target)
    metrics = chosen.for_run(record) | asked
    main, entries = metrics[record.main_metric], _to_judge(scored)
    rows = []
    for row in scored:
        entry, by_sample = entries.get(row.record.identity.key), row.sample_scores.get(main.name)
        overrides = (f"{key}={value}" for key, value in row.record.overrides.items())
        cells = {
            name: score.format(metrics[name])
            for name, score in row.scores.items()
            if name in metrics
        }
        cells["95% interval"] = " to ".join(
            map(main.format, (entry and entry.evidence.interval()) or ())
        )
        cells[AT_HOME] = row.home.score.format(main) if row.home else ""
        cells["by sample"] = by_sample.format(main) if by_sample else ""
        cells[""] = ", ".join([*["floor"] * row.record.floor, *labels(row.result), *overrides])
        rows.append({"model": row.record.name} | cells)
    shown = [
        name
        for name in dict.fromkeys(
            ["model", main.name, "95% interval", AT_HOME, "by sample", *HEADLINE, *asked]
        )
        if name in asked or any(row.get(name) for row in rows)
    ]
    print_table(([row.get(name, "") for name in [*shown, ""]] for row in rows), [*shown, ""])
    if home := next((row.home for row in scored if row.home), None):
        print(f"\n{fill(describe_home(home, main.name), 100)}")
    if tested := [(row.record.name, row.chance) for row in scored if row.chance]:
        print(f"\nAgainst chance, in {main.name}:")
        print_table(
            [name, chance.describe(main.format(chance.score), main.higher_is_better)]
            for name, chance in tested
        )
    if len(entries) > 1:
        _print_verdicts(list(entries.values()))
    for transcripts in {row.record.identity.transcripts for row in scored} - {None}:
        print(f"\ntranscripts: {transcripts}")


def _to_judge(scored: Sequence[Scored]) -> dict[str, Entry]:
    """A study's own whole runs, by key. An installed task has a board for its verdicts."""
    return {
        row.record.identity.key: Entry.of(row.result.run)
        for row in scored
        if row.record.access == "own" and not row.result.run.unranked_because
        if row.record.main_metric in row.scores
        if len(row.result.planned.units) == len(row.result.run.units)
    }


def _print_verdicts(entries: Sequence[Entry]) -> None:
    """Those on the best row, which allow for all the pairs as a board's do."""
    ranked = sorted(entries, key=lambda entry: -entry.evidence.metric.sign * entry.evidence.mean)
    names = distinct_labels(ranked)
    pairs = compare_entries({names[entry.id]: entry for entry in ranked}).pairs
    print("", *(pair["sentence"] for pair in pairs if pair["a"] == names[ranked[0].id]), sep="\n")


def _note_skipped(skipped: Sequence[Skipped]) -> None:
    """Models that are skipped for the same reason share a line."""
    models_by_reason = defaultdict(list)
    for entry in skipped:
        reason = entry.reason.removeprefix(f"{entry.model} ").partition("\n")[0]
        models_by_reason[entry.task, reason].append(entry.model or "every model")
    for (task, reason), models in models_by_reason.items():
        note(fill(f"skipped on {task}: {', '.join(models)}: {reason}", 100, subsequent_indent="  "))
