"""From a task to its report: which samples and which runs are analysed."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from ..data.dataset import Dataset
from ..errors import BenchError, UnavailableError, plural, unknown
from ..registry import Registry
from ..results.finding import find_runs
from ..results.records import Split
from ..results.store import Store
from ..runner.prepare import prepare
from ..specs.task import Protocol, TaskSpec
from ..transcription.choose import choose_transcripts
from ..transcription.supplied import supplied_transcripts
from .language import add_language
from .options import LANGUAGE_PARTS, AnalysisOptions
from .report import AnalysisReport
from .subgroups import score_subgroups
from .texts import Texts


def analyze(task: TaskSpec, options: AnalysisOptions, plugins: Registry) -> AnalysisReport:
    report = AnalysisReport(task, plugins.metrics[options.metric or task.main_metric], options.rule)
    _check(report, options, plugins)

    @cache
    def dataset_of(name: str) -> Dataset:
        try:
            task.protocol(name)
        except BenchError as error:  # the protocol of a stored run
            message = f"{task.name} is not being read under the protocol {name}."
            raise UnavailableError(message) from error
        split: Split = "test" if options.with_test_set else "validation"
        return prepare(task, name, options.data, split).dataset

    dataset = dataset_of(_protocol(task, options).name)
    report.synthetic = dataset.synthetic
    if "subgroups" in options.parts:
        with report.attempt("subgroups"):
            if not any(sample.attributes for sample in dataset.samples):
                raise UnavailableError("The corpus gives no gender or age.")
            _add_subgroups(report, options, dataset_of)
    if options.parts & {*LANGUAGE_PARTS}:
        with report.attempt("language"):
            add_language(report, _texts(report, dataset, options), options, plugins.lexicons)
    if not report.tables():
        reasons = "".join(f"\n  {part}: {why}" for part, why in report.skipped.items())
        raise BenchError(f"{task.name}: there is nothing to analyse.{reasons}")
    return report


def _check(report: AnalysisReport, options: AnalysisOptions, plugins: Registry) -> None:
    task, metric = report.task, report.metric
    if metric.per_class or not metric.applies_to(task.target):
        raise BenchError(f"{metric.name} gives no single score on {task.name}.")
    if (options.transcripts or options.transcriber) and "audio" not in task.inputs:
        raise BenchError(f"{task.name} has no audio, so it takes no transcripts.")
    if options.examples and "tags" not in options.parts:
        raise BenchError("--examples colours texts by their tags: add tags to --only.")
    for name, path in options.lexicon_files.items():
        if not path.is_file():
            raise BenchError(f"There is no file {path} for the lexicon {name}.")
        if name not in plugins.lexicons:
            known = plugins.lexicons.specs
            raise unknown("lexicon", name, known, f"There are: {', '.join(known)}.")


def _protocol(task: TaskSpec, options: AnalysisOptions) -> Protocol:
    """By default, a protocol that does not read the official test set."""
    if options.protocol or options.with_test_set:
        return task.protocol(options.protocol)
    return next((own for own in task.protocols if own.without_official_test), task.protocol())


def _texts(report: AnalysisReport, dataset: Dataset, options: AnalysisOptions) -> Texts:
    task = dataset.task
    if not task.target.classes:
        raise UnavailableError(f"It compares classes, and {task.target.name} is a number.")
    if not options.with_test_set:
        dataset = Dataset(task, [sample for sample in dataset.samples if sample.split != "test"])
    per_text = options.per_text or options.rule.per_text
    if per_text and any(sample.only for sample in dataset.samples):
        raise UnavailableError("This protocol may hold a text twice, so texts cannot be counted.")
    groups = np.arange(len(dataset)) if per_text else dataset.groups
    texts = Texts(_read(report, dataset, options), task.target, dataset.targets, groups)
    sizes = np.bincount(texts.labels, minlength=task.target.width)
    if sizes.min() < 2:
        name = task.target.classes[sizes.argmin()]
        raise UnavailableError(f"The class {name} has fewer than two speakers or authors.")
    report.with_test_set = any(sample.split == "test" for sample in dataset.samples)
    report.notes += [_sizes_note(dataset, sizes, per_text), _test_set_note(report)]
    if options.rule.equal_variances:
        report.notes.append(
            "Every feature is tested, assuming equal variances, so p is too small for a rare "
            "feature or a small class."
        )
    return texts


def _read(report: AnalysisReport, dataset: Dataset, options: AnalysisOptions) -> Sequence[str]:
    if options.transcripts or options.transcriber:
        transcripts = (
            supplied_transcripts(options.transcripts, dataset.samples, options.transcript_options)
            if options.transcripts
            else choose_transcripts(dataset, "paper", transcriber=options.transcriber)
        )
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


def _test_set_note(report: AnalysisReport) -> str:
    if report.with_test_set:
        return "The official test set is included: choose nothing for a model by these tables."
    if any(protocol.scheme == "official_split" for protocol in report.task.protocols):
        return "The language analyses leave out the official test set; --with-test-set adds it."
    return "Every text is read, test folds included: choose nothing for a model by these tables."


def _add_subgroups(
    report: AnalysisReport, options: AnalysisOptions, dataset_of: Callable[[str], Dataset]
) -> None:
    task = report.task
    runs = find_runs(Store(options.results), task.name, options.models)
    if options.protocol:
        protocol = task.protocol(options.protocol).name
        runs = [run for run in runs if run.record.identity.protocol == protocol]
    if not runs:
        raise UnavailableError(f"{options.results} holds no such run. Make one with `bench run`.")
    report.subgroups, left_out = score_subgroups(runs, dataset_of, report.metric)
    report.skipped |= {f"subgroups of {run}": why for run, why in left_out.items()}
    if any(row.split == "test" for row in report.subgroups):
        report.notes.append("The subgroups break down test scores, and so use the test labels.")
