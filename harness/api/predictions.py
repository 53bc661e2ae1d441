"""A stored run's predictions as a table, under the names that the corpus has for its samples."""

from collections import Counter
from typing import Literal

from ..data.dataset import Dataset
from ..data.manifest.people import NOT_BY_PERSON
from ..errors import BenchError
from ..escaping import csv_text
from ..importing.splits import ID_PREFIX, file_and_row
from ..leaderboard.choose import choose_row
from ..results.records import Identity
from ..results.run import Run
from ..results.store import Store
from ..runner.prepare import PreparedTask


def find_run(word: str, data: PreparedTask, store: Store) -> Run:
    stored = store.runs(data.task.name)
    runs = [run for run in stored if _is_of(data, run.record.identity)]
    if not runs:
        other = " with this data and protocol. Give the flags that it was run with" * bool(stored)
        raise BenchError(f"{store.root} has no run of {data.task.name}{other}.")
    return choose_row(word, runs).run


def _is_of(data: PreparedTask, identity: Identity) -> bool:
    return (
        identity.protocol == data.protocol.name
        and identity.data_fingerprint == data.dataset.fingerprint
        and identity.facts == data.facts_digest(identity.inputs)
    )


def predictions_csv(run: Run, dataset: Dataset, by: Literal["sample", "person"] | None) -> str:
    """A line for each seed and each sample or person, in the corpus's order."""
    is_one_each = len({*dataset.groups}) == len(dataset) and NOT_BY_PERSON not in run.labels
    if by == "person" and not (run.record.n_people or is_one_each):
        raise BenchError(
            "This run is scored by sample: its people are unknown, or have several labels."
        )
    shown = run.by_sample if by == "sample" else run
    classes, notes = run.record.target.classes, "; ".join(run.labels)
    names = _names(shown, dataset)
    lines = []
    for seed, found in enumerate(shown.by_seed()):
        for row in sorted(range(len(found)), key=lambda row: _place(names[row])):
            truth, output = found.truth[row].item(), found.output[row].tolist()
            line = names[row] | {"seed": seed, "fold": found.folds[row].item()}
            if classes:
                line |= {"label": classes[truth], "prediction": classes[found.predicted[row]]}
                line |= {f"p_{name}": p for name, p in zip(classes, output, strict=True)}
            else:
                line |= {"label": truth, "prediction": output}
            lines.append(line | ({"notes": notes} if notes else {}))
    return csv_text([lines[0].keys(), *(line.values() for line in lines)])


def _names(run: Run, dataset: Dataset) -> list[dict[str, object]]:
    """The columns that say who or what each of the run's predictions is of."""
    by_id = dict(zip(dataset.ids, dataset.samples, strict=True))
    sizes = Counter(sample.person for sample in dataset.samples)
    names: list[dict[str, object]] = []
    for id_ in run.scored_ids:
        sample = by_id[id_]
        file, row = file_and_row(sample.origin)
        if run.record.n_people:
            names.append({"person": sample.person, "samples": sizes[sample.person]})
        else:
            own = {"id": sample.name or ID_PREFIX + id_, "file": file, "row": row}
            names.append(own | ({} if dataset.people is None else {"person": sample.person}))
    return names


def _place(name: dict[str, object]) -> list[tuple[int, str]]:
    """A sorting key, under which 9 comes before 10."""
    cells = (str(name.get(column)) for column in ("file", "row", "person"))
    return [(len(cell), cell) for cell in cells]
