"""Reading the two corpora of an external test, each a task or a manifest."""

import sys
from dataclasses import replace
from pathlib import Path

from ..data.classes import parse_classes
from ..data.external.task import LoadedCorpus, pair_task, source_protocol
from ..data.loading import load_dataset
from ..data.locations import locate
from ..data.manifest.columns import find_columns
from ..data.manifest.options import ManifestOptions
from ..data.manifest.sources import open_manifest
from ..data.manifest.table import Findings
from ..data.manifest.task import manifest_task
from ..errors import BenchError, unknown
from ..registry import installed
from ..specs.external import PROTOCOL, ExternalTest
from ..specs.task import TaskSpec, check_trainable, declared_tests
from .config import RunConfig


def external_task(source: TaskSpec | None, config: RunConfig) -> tuple[TaskSpec, RunConfig]:
    """The task that fits on `source`, or else on the manifest, and scores on `config.test_on`."""
    test, options = _test_corpus(config.test_on), config.manifest_options
    test_options = config.test_options or replace(options, classes=())
    test_options = replace(
        test_options, classes=config.test_classes or test_options.classes, positive=None
    )
    _check_options(source, test, config)
    if test_options.classes:
        parse_classes(test_options.classes, "--test-classes")

    corpora, errors = [], []
    for arguments in (
        (source or str(config.manifest), options, source_protocol(config.protocol), config.data),
        (test, test_options, PROTOCOL if isinstance(test, str) else None, None),
    ):
        try:
            corpora.append(_load(*arguments))
        except BenchError as error:
            errors.append(str(error))
    if errors:
        raise BenchError("\n".join(errors))

    ours, theirs = corpora
    by_name = ExternalTest(train_on=ours.task.name, test_on=theirs.task.name)
    declared = declared_tests([*installed().tasks, ours.task, theirs.task])
    task, notes = pair_task(ours, theirs, declared.get(by_name.name, by_name), options.positive)
    print(*notes, sep="\n", file=sys.stderr)
    return task, config.replace(data=ours.folder, protocol=None)


def _test_corpus(test_on: str | Path | TaskSpec | None) -> TaskSpec | str:
    """A task, or where a manifest is. A bare word is a task's name before it is a folder's."""
    tasks = installed().tasks
    if isinstance(test_on, TaskSpec):
        return test_on
    if isinstance(test_on, str) and (name := test_on.strip().lower()) in tasks:
        return tasks[name]
    if (word := str(test_on)).isidentifier() and not Path(word).exists():
        raise unknown("task or manifest", word, tasks.specs, "See `bench list tasks`.")
    return word


def _check_options(source: TaskSpec | None, test: TaskSpec | str, config: RunConfig) -> None:
    if source:
        check_trainable(source)
    if config.test_options and not isinstance(test, str):
        raise BenchError(f"--test-options says how to read a manifest, but {test.name} is a task.")
    for_files = replace(config.manifest_options, classes=(), positive=None) != ManifestOptions()
    if for_files and source and (config.test_options or not isinstance(test, str)):
        raise BenchError("The options on how to read a manifest have no manifest to apply to.")


def _load(
    corpus: TaskSpec | str, options: ManifestOptions, protocol: str | None, data: Path | None
) -> LoadedCorpus:
    if isinstance(corpus, TaskSpec):
        chosen, folder = corpus.protocol(protocol), locate(corpus, data)
        dataset = load_dataset(corpus, chosen, folder, need_test_labels=False)
        return LoadedCorpus(dataset, chosen, folder, asked_classes=options.classes)
    own = manifest_task(corpus, options, protocol, taken=installed().tasks.specs)
    for remark in own.notes:
        print(f"{corpus}: {remark}", file=sys.stderr)
    chosen, features = own.spec.protocol(own.protocol), tuple[str, ...]()
    if "features" in own.spec.inputs:
        manifest = open_manifest(corpus, options)
        features = find_columns(manifest, options, Findings(manifest)).features
    dataset = load_dataset(own.spec, chosen, own.folder)
    return LoadedCorpus(dataset, chosen, own.folder, True, options.classes, features)
