"""What W&B is sent of a stored run: no more than a published row shows."""

from itertools import product
from typing import Any

from ..digests import digest
from ..errors import plural
from ..leaderboard.entry import Entry
from ..leaderboard.row_file import under_public_names
from ..leaderboard.summary import SMALLEST_PRIVATE_BIN, board_metrics
from ..results.run import Run
from ..results.scores import Score, score_run
from ..runner.seeds import fitted_units
from .documents import RunDocument, TableDocument

ID_LENGTH = 16


def public_entry(run: Run) -> Entry:
    return under_public_names(Entry.of(run))


def run_id(entry: Entry) -> str:
    """The same whenever and wherever it is computed, however many seeds it has."""
    return digest(entry.key)[:ID_LENGTH]


def run_document(entry: Entry) -> RunDocument:
    run, identity = entry.run, entry.record.identity
    folds = _finished_folds(run)
    scores, labels = _scores(run, folds), _labels(run, folds)
    tables = {}
    if entry.record.main_metric in scores:
        tables["seeds"] = _seeds(run, scores)
        if not run.unranked_because and entry.record.target.classes:
            tables |= _classification_tables(entry)
        if entry.record.access == "open":
            tables["predictions"] = _predictions(run, folds)
    return RunDocument(
        id=run_id(entry),
        title=entry.label + (f" [{', '.join(labels)}]" if labels else ""),
        task=identity.task,
        model=identity.model,
        tags=[identity.protocol, identity.profile, *labels],
        config=_config(entry),
        units=len(run.units),
        scores=_flat(run, scores),
        curves=_curves(run),
        tables=tables,
    )


def _finished_folds(run: Run) -> list[int]:
    """The folds that were run. If a unit of theirs is missing or any failed, none."""
    folds = sorted({fold for _, fold in run.units})
    whole = not run.failures and set(run.units) == set(product(run.seeds, folds))
    return folds if whole else []


def _scores(run: Run, folds: list[int]) -> dict[str, Score]:
    scored = len(run.predictions(0, folds)) if folds else 0
    if scored < (1 if run.record.access == "open" else SMALLEST_PRIVATE_BIN):
        return {}
    return score_run(run, board_metrics(run.record.main_metric).values(), folds=folds)


def _labels(run: Run, folds: list[int]) -> list[str]:
    if not run.missing:
        return run.labels
    if folds:
        return [*run.labels, f"{len(folds)} of {len(run.folds)} folds"]
    return [*run.labels, f"lacks {plural(len(run.missing), 'unit')}"]


def _flat(run: Run, scores: dict[str, Score]) -> dict[str, float]:
    """Under a prefix, so that sorting by a test score never ranks what a board would not."""
    kind = "synthetic" if run.record.synthetic else "unranked" if run.unranked_because else "test"
    flat = {f"{kind}/{name}": score.mean for name, score in scores.items()}
    return flat | {f"{kind}_std/{n}": s.std for n, s in scores.items() if s.std is not None}


def _config(entry: Entry) -> dict[str, Any]:
    run = entry.run
    latest = max((unit.provenance for unit in run.units.values()), key=lambda each: each.started)
    shown = {"name", "overrides", "backbones", "extra_training_data", "floor", "target"}
    shown |= {"main_metric", "access", "synthetic", "n_samples"}
    return {
        **run.record.identity.model_dump(mode="json"),
        **run.record.model_dump(mode="json", include=shown),
        "board": entry.board.folder,
        "seeds": len(run.seeds),
        "seconds": sum(unit.provenance.seconds for unit in fitted_units(run)),
        "last_unit": latest.model_dump(),
    }


def _curves(run: Run) -> dict[str, list[dict[str, float]]]:
    """Of each seed's first fold, as on a board."""
    first = min(fold for _, fold in run.units)
    return {
        f"seed{seed}-fold{fold}": unit.curve
        for (seed, fold), unit in sorted(run.units.items())
        if fold == first and unit.curve
    }


def _seeds(run: Run, scores: dict[str, Score]) -> TableDocument:
    rows = [[seed, *(score.per_seed[seed] for score in scores.values())] for seed in run.seeds]
    return TableDocument(columns=["seed", *scores], rows=rows)


def _classification_tables(entry: Entry) -> dict[str, TableDocument]:
    summary, classes = entry.summary, entry.record.target.classes
    bins = [[each.confidence, each.accuracy, each.count] for each in summary.reliability]
    counts = [
        [truth, predicted, count]
        for truth, row in zip(classes, summary.confusion or [], strict=False)
        for predicted, count in zip(classes, row, strict=True)
    ]
    return {
        "reliability": TableDocument(columns=["confidence", "accuracy", "count"], rows=bins),
        "confusion": TableDocument(columns=["truth", "predicted", "count"], rows=counts),
    }


def _predictions(run: Run, folds: list[int]) -> TableDocument:
    """A row a sample, or a person. They have no id, but come in the same order for every model."""
    classes = run.record.target.classes
    by_seed = {seed: run.predictions(seed, folds) for seed in run.seeds}
    columns: dict[str, list[Any]] = {
        "fold": by_seed[0].folds.tolist(),
        "truth": [classes[value] if classes else value for value in by_seed[0].truth.tolist()],
    }
    for seed, predictions in by_seed.items():
        if classes:
            columns[f"predicted_seed{seed}"] = [classes[index] for index in predictions.predicted]
            if run.record.external != "labels":
                columns[f"confidence_seed{seed}"] = predictions.output.max(axis=1).tolist()
        else:
            columns[f"predicted_seed{seed}"] = predictions.output.tolist()
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return TableDocument(columns=list(columns), rows=rows)
