"""`bench data`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import asdict, astuple
from pathlib import Path
from shlex import quote
from typing import Any

from ..api.choose import one_task
from ..data.audit import Audit, audit_corpus
from ..data.dataset import Dataset
from ..data.loading import NoTestSetError
from ..data.locations import how_to_obtain, remember
from ..data.stand_in import write_stand_in
from ..errors import UnavailableError, plural
from ..io.download import download
from ..io.synthetic import SYNTHETIC, marked
from ..runner.prepare import prepare
from ..specs.task import Protocol, TaskSpec
from .common import (
    Handler,
    actions_of,
    add_json,
    add_out,
    check_new,
    note,
    path,
    print_json,
    print_table,
    registry,
    write_or_print,
)
from .run_options import add_corpus, add_options, config_of


def configure(parser: ArgumentParser) -> None:
    add_action = actions_of(parser)

    def action(handler: Handler, summary: str) -> ArgumentParser:
        command = add_action(handler, summary)
        command.add_argument("task")
        return command

    def on_corpus(handler: Handler, summary: str, protocol: str) -> ArgumentParser:
        command = add_action(handler, summary)
        add_corpus(command, "task")
        command.add_argument("--protocol", help=f"default: {protocol}")
        add_options(command, "data")
        return command

    action(fetch, "download an open corpus and check it")
    action(add, "check a corpus and remember where it is").add_argument("path", type=path)
    for handler, summary in (
        (check, "load a corpus and say what it holds"),
        (audit, "show a corpus's balance, lengths and duplicates, and what its splits leak"),
    ):
        add_json(on_corpus(handler, summary, "each of the task's"))
    action(synth, "write a small synthetic stand-in for a corpus").add_argument("dir", type=path)
    summary = "print the folds as CSV, to train and predict elsewhere"
    add_out(on_corpus(splits, summary, "the task's first"))


def fetch(args: Namespace) -> None:
    task = registry().tasks[args.task]
    if not task.corpus.downloads:
        raise UnavailableError(f"bench cannot download this corpus.\n{how_to_obtain(task)}")
    note(f"Terms: {task.corpus.terms}")
    folder = download(task.corpus.name, task.corpus.downloads)
    _print_summary(_summary(_load(task, folder)))
    print(f"{task.corpus.title} is in {folder}.")


def add(args: Namespace) -> None:
    task = registry().tasks[args.task]
    _print_summary(_summary(_load(task, args.path)))
    remember(task.corpus, args.path)
    print(f"{task.corpus.title} will be read from {args.path.resolve()}.")


def check(args: Namespace) -> None:
    contents = _summary(_load(*_chosen(args)))
    (print_json if args.json else _print_summary)(contents)


def audit(args: Namespace) -> None:
    loaded = _load(*_chosen(args))
    contents, found = _summary(loaded), audit_corpus(loaded)
    if args.json:
        print_json(contents | asdict(found))
    else:
        _print_summary(contents)
        _print_audit(found)


def synth(args: Namespace) -> None:
    task = registry().tasks[args.task]
    write_stand_in(task.corpus, args.dir)
    print(f"Wrote a SYNTHETIC stand-in for {task.corpus.title}. Its scores mean nothing.")
    print(f"Try: bench run --task {task.name} --model majority --data {quote(str(args.dir))}")


def splits(args: Namespace) -> None:
    from ..importing.splits import splits_csv  # it imports SciPy, which the others can do without

    check_new(args.out)
    task, data, asked = _chosen(args)
    prepared = prepare(task, asked, data)
    dataset, protocol, folds = prepared.dataset, prepared.protocol, prepared.folds
    write_or_print(args.out, splits_csv(dataset, folds, prepared.caveats))
    counts = f"{plural(len(dataset), 'sample')}, {plural(len(folds), 'fold')}"
    summary = ", ".join([f"{task.name}, protocol {protocol.name}: {counts}", *prepared.caveats])
    note(marked(f"{summary}.", dataset.synthetic))


def _chosen(args: Namespace) -> tuple[TaskSpec, Path | None, str | None]:
    """The task or manifest, where its data lies, and the protocol."""
    registry()
    task, config = one_task(config_of(args))
    return task, config.data, config.protocol


def _load(
    task: TaskSpec, data: Path | None, only: str | None = None
) -> list[tuple[Protocol, Dataset]]:
    """Load and split the corpus under one protocol, or all for which the user has the labels."""
    usable, unavailable = [], []
    for name in [only] if only else [protocol.name for protocol in task.protocols]:
        try:
            prepared = prepare(task, name, data)
        except NoTestSetError as error:
            unavailable.append(error)
        else:
            _ = task.test_only or prepared.folds  # raises if the corpus cannot be split
            usable.append((prepared.protocol, prepared.dataset))
    if not usable:
        raise unavailable[0]
    for reason in unavailable:
        note(str(reason))
    return usable


def _summary(loaded: Sequence[tuple[Protocol, Dataset]]) -> dict[str, Any]:
    """The corpus under the first protocol."""
    _, dataset = loaded[0]
    return {
        "task": dataset.task.name,
        "protocols": [protocol.name for protocol, _ in loaded],
        "n_samples": len(dataset),
        "n_groups": len(set(dataset.groups)),
        "n_never_scored": int((~dataset.scorable).sum()),
        "n_never_learnt_from": int((~dataset.learnable).sum()),
        "class_counts": dataset.class_counts(),
        "data_fingerprint": dataset.fingerprint,
        "synthetic": dataset.synthetic,
        "labels": list(dataset.task.caveats),
    }


def _print_summary(contents: dict[str, Any]) -> None:
    print(contents["task"] + (f" ({SYNTHETIC})" if contents["synthetic"] else ""))
    classes = ", ".join(f"{name} {count}" for name, count in contents["class_counts"].items())
    rows = {
        "samples": f"{contents['n_samples']} in {contents['n_groups']} groups",
        "never scored": contents["n_never_scored"],
        "never learnt from": contents["n_never_learnt_from"],
        "classes": classes,
        "protocols": ", ".join(contents["protocols"]),
        "notes": ", ".join(contents["labels"]),
        "fingerprint": contents["data_fingerprint"],
    }
    print_table((key, text) for key, text in rows.items() if text)


def _print_audit(found: Audit) -> None:
    spreads = {"target": found.target_spread} if found.target_spread else {}
    for name, lengths in found.lengths.items():
        spreads[f"{name}, {lengths.unit}"] = lengths.overall
        spreads |= {f"{name}, {label}": spread for label, spread in lengths.by_class.items()}
    print()
    print_table(
        (
            [name, *(f"{round(x, 1):g}" for x in astuple(spread))]
            for name, spread in spreads.items()
        ),
        ["", "least", "median", "most"],
    )

    print(f"\nThe largest group has {plural(found.largest_group, 'sample')}.")
    print(f"Groups with more than one label: {found.mixed_groups}.")
    if found.krippendorff_alpha is not None:
        print(f"Krippendorff's alpha of the raters' labels: {found.krippendorff_alpha:.2f}.")
    conflicts = sum(duplicate.conflicting for duplicate in found.duplicates)
    print(f"Contents that repeat: {len(found.duplicates)}, {conflicts} with conflicting labels.")
    for duplicate in found.duplicates:
        copies = zip(duplicate.origins, duplicate.labels, strict=True)
        kind = "conflict" if duplicate.conflicting else "repeat"
        print(f"  {kind}: {'; '.join(f'{origin} ({label})' for origin, label in copies)}")

    print()
    print_table(
        (
            [name, leak.n_folds, leak.crossing_groups, f"{leak.n_test_exposed} of {leak.n_test}"]
            for name, leak in found.leaks.items()
        ),
        ["protocol", "folds", "groups that cross a split", "test samples of a group already met"],
    )
