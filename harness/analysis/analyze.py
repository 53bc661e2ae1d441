"""From a task to its report: which samples and which runs are analysed."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from ..data.dataset import Dataset
from ..data.loading import load_dataset
from ..errors import BenchError, UnavailableError, plural, unknown
from ..registry import Registry
from ..results.finding import find_runs
from ..results.store import Store
from ..specs.task import Protocol, TaskSpec
from ..transcription.choose import choose_transcripts
from .language import add_language
from .report import Report
from .request import LANGUAGE_PARTS, Request
from .subgroups import score_subgroups
from .texts import Texts


def analyze(task: TaskSpec, request: Request, plugins: Registry) -> Report:
    report = Report(task, plugins.metrics[request.metric or task.main_metric])
    _check(report, request, plugins)

    @cache
    def dataset_of(name: str) -> Dataset:
        try:
            protocol = task.protocol(name)
        except BenchError as error:  # a stored run's
            message = f"{task.name} is not being read under the protocol {name}."
            raise UnavailableError(message) from error
        return load_dataset(task, protocol, request.data, need_test_labels=request.with_test_set)

    dataset = dataset_of(_protocol(task, request).name)
    report.synthetic = dataset.synthetic
    if "subgroups" in request.parts:
        with report.attempt("subgroups"):
            if not any(sample.attributes for sample in dataset.samples):
                raise UnavailableError("The corpus gives no gender or age.")
            _add_subgroups(report, request, dataset_of)
    if request.parts & {*LANGUAGE_PARTS}:
        with report.attempt("language"):
            add_language(report, _texts(report, dataset, request), request, plugins.lexicons)
    if not report.tables():
        reasons = "".join(f"\n  {part}: {why}" for part, why in report.skipped.items())
        raise BenchError(f"{task.name}: there is nothing to analyse.{reasons}")
    return report


def _check(report: Report, request: Request, plugins: Registry) -> None:
    task, metric = report.task, report.metric
    if metric.per_class or not metric.applies_to(task.target):
        raise BenchError(f"{metric.name} gives no single score on {task.name}.")
    if (request.transcripts or request.transcriber) and "audio" not in task.inputs:
        raise BenchError(f"{task.name} has no audio, so it takes no transcripts.")
    for name, path in request.lexicon_files.items():
        if not path.is_file():
            raise BenchError(f"There is no file {path} for the lexicon {name}.")
        if name not in plugins.lexicons:
            known = plugins.lexicons.specs
            raise unknown("lexicon", name, known, f"There are: {', '.join(known)}.")


def _protocol(task: TaskSpec, request: Request) -> Protocol:
    """Unless it is asked for, the one that does not even read the test set."""
    if request.protocol or request.with_test_set:
        return task.protocol(request.protocol)
    return next((own for own in task.protocols if own.without_official_test), task.protocol())


def _texts(report: Report, dataset: Dataset, request: Request) -> Texts:
    task = dataset.task
    if not task.target.classes:
        raise UnavailableError(f"It compares classes, and {task.target.name} is a number.")
    if not request.with_test_set:
        dataset = Dataset(task, [sample for sample in dataset.samples if sample.split != "test"])
    groups = np.arange(len(dataset)) if request.per_text else dataset.groups
    texts = Texts(_read(report, dataset, request), task.target, dataset.targets, groups)
    sizes = np.bincount(texts.labels, minlength=task.target.width)
    if sizes.min() < 2:
        name = task.target.classes[sizes.argmin()]
        raise UnavailableError(f"The class {name} has fewer than two speakers or authors.")
    report.with_test_set = any(sample.split == "test" for sample in dataset.samples)
    report.notes += [_sizes_note(dataset, sizes, request.per_text), _test_set_note(report)]
    return texts


def _read(report: Report, dataset: Dataset, request: Request) -> Sequence[str]:
    if request.transcripts or request.transcriber:
        transcripts = choose_transcripts(dataset, "paper", request.transcripts, request.transcriber)
        report.notes.append(f"Transcripts: {transcripts.source}.")
        return transcripts.texts("auto")
    if "text" not in dataset.task.inputs:
        advice = " Add --transcripts or --transcriber." if "audio" in dataset.task.inputs else ""
        raise UnavailableError(f"The task has no text.{advice}")
    return [sample.inputs["text"] for sample in dataset.samples]


def _sizes_note(dataset: Dataset, sizes: np.ndarray, per_text: bool) -> str:
    counts = zip(dataset.class_counts().items(), sizes.tolist(), strict=True)
    if per_text:
        listed = ", ".join(f"{name} {count}" for (name, count), _ in counts)
        return f"Texts: {listed}. Each counts as independent, so p is too small if authors recur."
    listed = ", ".join(f"{name} {count} by {plural(n, 'author')}" for (name, count), n in counts)
    return f"Texts: {listed}. An author's texts in a class count once, as their mean."


def _test_set_note(report: Report) -> str:
    if report.with_test_set:
        return "The official test set is included: choose nothing for a model by these tables."
    if any(protocol.scheme == "official_split" for protocol in report.task.protocols):
        return "The language analyses leave out the official test set; --with-test-set adds it."
    return "Every text is read, test folds included: choose nothing for a model by these tables."


def _add_subgroups(report: Report, request: Request, dataset_of: Callable[[str], Dataset]) -> None:
    task = report.task
    runs = find_runs(Store(request.results), task.name, request.models)
    if request.protocol:
        protocol = task.protocol(request.protocol).name
        runs = [run for run in runs if run.record.identity.protocol == protocol]
    if not runs:
        raise UnavailableError(f"{request.results} holds no such run. Make one with `bench run`.")
    report.subgroups, left_out = score_subgroups(runs, dataset_of, report.metric)
    report.skipped |= {f"subgroups of {run}": why for run, why in left_out.items()}
    if any(row.split == "test" for row in report.subgroups):
        report.notes.append("The subgroups break down test scores, and so use the test labels.")
