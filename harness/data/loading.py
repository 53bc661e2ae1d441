"""From a task and a protocol to a dataset that is whole and fit to be scored."""

from pathlib import Path

from ..errors import BenchError, UnavailableError, plural
from ..specs.base import load
from ..specs.task import Protocol, TaskSpec
from .dataset import Dataset
from .locations import locate
from .samples import Sample


class NoTestSetError(UnavailableError):
    """The official test set, or its labels, come separately and are not there."""


def load_dataset(
    task: TaskSpec, protocol: Protocol, path: Path | None = None, *, need_test_labels: bool = True
) -> Dataset:
    root = locate(task, path)
    samples = read_samples(task, protocol, root)
    dataset = Dataset(task, samples)

    test = [sample for sample in samples if sample.split == "test"]
    if protocol.scheme == "official_split" and not test:
        raise NoTestSetError(f"{task.name}: the test set is missing.{_way_round(task)}")
    unlabelled = sum(sample.target is None for sample in test)
    if unlabelled and need_test_labels:
        raise NoTestSetError(
            f"{task.name}: the test labels are missing for {plural(unlabelled, 'sample')}. "
            f"Put the file that holds them in the corpus's folder.{_way_round(task)}"
        )
    if (protocol.n_samples or protocol.fingerprint) and not dataset.synthetic:
        # What is official is known for the usual settings, which still show a corpus to be whole.
        plain = task.protocol(protocol.plain_name) if "+" in protocol.name else protocol
        usual = dataset if plain is protocol else Dataset(task, read_samples(task, plain, root))
        _check_official(usual, plain)
    return dataset


def read_samples(task: TaskSpec, protocol: Protocol, root: Path) -> list[Sample]:
    """The protocol's samples, as the loader gives them."""
    samples = load(task.loader)(root, **task.loader_options(protocol))
    return [s for s in samples if not (protocol.without_official_test and s.split == "test")]


def _check_official(dataset: Dataset, protocol: Protocol) -> None:
    if protocol.n_samples not in (None, len(dataset)):
        found = plural(len(dataset), "sample")
        fault = f"found {found}, but the official corpus has {protocol.n_samples}"
    elif protocol.fingerprint not in (None, dataset.fingerprint):
        fault = (
            "the contents or labels differ from the official corpus's (the fingerprint is "
            f"{dataset.fingerprint[:8]}, not {str(protocol.fingerprint)[:8]}). A spreadsheet or a "
            "converter may have changed them"
        )
    else:
        return
    raise BenchError(
        f"{dataset.task.name}: {fault}, and scores on another set would not be comparable.\n"
        "Obtain it again whole, or run on your own version with --manifest."
    )


def _way_round(task: TaskSpec) -> str:
    for protocol in task.protocols:
        if protocol.without_official_test:
            return f"\nMeanwhile, `--protocol {protocol.name}` cross-validates the training set."
    return ""
