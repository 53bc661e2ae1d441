"""A pair of corpora as an ordinary task, whose official test part is the second corpus."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import BenchError, Problems, listed, plural
from ...specs.external import (
    PROTOCOL,
    PROTOCOL_SUMMARY,
    PROTOCOL_VERSION,
    ExternalTest,
    Pairing,
    Side,
)
from ...specs.task import Protocol, Target, TaskSpec, least_open
from ..dataset import Dataset
from ..dialogues import DIALOGUE_INPUTS
from ..facts import FACTS, UNKNOWN, attribute_value
from ..manifest.copies import COPIES_PARTED
from ..manifest.people import NOT_BY_PERSON
from ..manifest.positive import OPPOSITES
from ..samples import Sample
from .copies import check_copies
from .inputs import Part, match_input
from .labels import ClassMap, main_metric, share_target

_OF_A_SPLIT = NOT_BY_PERSON, COPIES_PARTED  # caveats that do not hold between two corpora


@dataclass(frozen=True)
class LoadedCorpus:
    """A task or a manifest, read whole."""

    dataset: Dataset
    protocol: Protocol
    folder: Path
    is_manifest: bool = False
    asked_classes: tuple[str, ...] = ()
    features: Sequence[str] = ()  # a manifest's columns of them

    @property
    def task(self) -> TaskSpec:
        return self.dataset.task


def pair_task(
    source: LoadedCorpus, test: LoadedCorpus, declared: ExternalTest, positive: str | None = None
) -> tuple[TaskSpec, list[str]]:
    """The task, and notes on how the corpora were matched. An error lists all that prevents it."""
    problems, notes = Problems(f"{source.task.name} tested on {test.task.name}"), list[str]()
    asked = {
        "classes": _choices(source, declared.classes),
        "test_classes": _choices(test, declared.test_classes),
        "positive": positive or (None if source.asked_classes else declared.positive),
    }
    shared = share_target(source.task, test.task, declared.model_copy(update=asked), problems)
    _check_codes(source, test, shared.target, problems)
    inputs = _shared_inputs(source, test, problems)
    attributes = _known_attributes(source) & _known_attributes(test)
    ours = Part(source.task.name, [*_training_samples(source, inputs, shared.source, attributes)])
    theirs = Part(test.task.name, [*_test_samples(test, inputs, shared.test)])
    if inputs and ours.samples and theirs.samples:
        as_read = [*ours.samples, *theirs.samples]
        try:
            for name in inputs:
                ours, theirs = match_input(name, ours, theirs, problems, notes)
        except BenchError as error:
            problems.add(str(error))
        else:
            check_copies(ours, theirs, as_read, problems)
    for part in (ours, theirs) if shared.source or not problems.found else ():
        _check_classes(part, shared.target, problems)
    problems.raise_if_any()

    pairing = Pairing(
        source=_side(source, shared.source), test=_side(test, shared.test), asked_positive=positive
    )
    notes += [
        _describe("Fitting", ours, pairing.source),
        _describe("Testing", theirs, pairing.test),
    ]
    caveats = [c for c in (*source.task.caveats, *test.task.caveats) if c not in _OF_A_SPLIT]
    spec = TaskSpec(
        name=declared.name,
        summary=declared.summary,
        corpus=source.task.corpus.model_copy(update={"access": least_open(source.task, test.task)}),
        inputs=inputs,
        target=shared.target,
        auxiliary=source.task.auxiliary,
        main_metric=main_metric(source.task),
        protocols=(_protocol(source),),
        loader=lambda folder: [*ours.samples, *theirs.samples],
        demographics=bool(attributes),
        infer_groups=False,
        caveats=tuple(dict.fromkeys(caveats)),
        pairing=pairing,
    )
    return spec, notes


def _choices(corpus: LoadedCorpus, declared: tuple[str, ...]) -> tuple[str, ...]:
    """The classes that are yet to be chosen. A manifest's were chosen as it was read."""
    return () if corpus.is_manifest else corpus.asked_classes or declared


def _check_codes(
    source: LoadedCorpus, test: LoadedCorpus, shared: Target, problems: Problems
) -> None:
    """A 1 under `depressed` is not a 1 under `healthy`."""
    are_codes = {*shared.classes} in map(set, OPPOSITES)
    are_asked = source.asked_classes or test.asked_classes
    if are_codes and not are_asked and source.task.target.positive != test.task.target.positive:
        first, second = shared.classes
        problems.add(
            f"{first!r} and {second!r} may mean the opposite in one of them. Say which is which, "
            f"with --test-classes {first}={first},{second}={second} or "
            f"--test-classes {first}={second},{second}={first}"
        )


def _shared_inputs(source: LoadedCorpus, test: LoadedCorpus, problems: Problems) -> tuple[str, ...]:
    shared = tuple(name for name in source.task.inputs if name in test.task.inputs)
    if not {*shared} - {*DIALOGUE_INPUTS}:
        has = (f"{each.task.name} has {listed(each.task.inputs)}" for each in (source, test))
        problems.add(f"they have no input in common: {'; '.join(has)}")
        return ()
    if source.features and test.features and (odd := {*source.features} ^ {*test.features}):
        problems.add(
            f"only one has the features {listed(sorted(odd))}: choose those of both with --features"
        )
    return shared


def _known_attributes(corpus: LoadedCorpus) -> set[str]:
    """Of age and gender. A floor must not learn from one that the external corpus lacks."""
    samples = corpus.dataset.samples if corpus.task.demographics else []
    return {
        name
        for sample in samples
        for name, written in _attributes(sample).items()
        if attribute_value(name, written) != UNKNOWN
    }


def _attributes(sample: Sample) -> dict[str, str]:
    return {"gender" if name == "sex" else name: v for name, v in sample.attributes.items()}


def _training_samples(
    source: LoadedCorpus, inputs: Sequence[str], classes: ClassMap, attributes: Container[str]
) -> Iterator[Sample]:
    """Its official test part stays unseen, and its official validation part stays one."""
    is_split = source.protocol.scheme == "official_split"
    for sample in _samples(source, inputs, classes):
        if sample.split != "test" and sample.only != "test":
            yield replace(
                sample,
                group=f"source {sample.group}",
                person=sample.person and f"source {sample.person}",
                split=sample.split if is_split else "train",
                attributes={k: v for k, v in sample.attributes.items() if k in attributes},
            )


def _test_samples(test: LoadedCorpus, inputs: Sequence[str], classes: ClassMap) -> Iterator[Sample]:
    for sample in _samples(test, inputs, classes):
        if sample.only != "train":
            yield replace(sample, split="test", only=None, auxiliary={})


def _samples(corpus: LoadedCorpus, inputs: Sequence[str], classes: ClassMap) -> Iterator[Sample]:
    """Those of the shared classes, each in the group that its own corpus gave it."""
    for sample, group in zip(corpus.dataset.samples, corpus.dataset.groups, strict=True):
        if (target := classes.get(str(sample.target)) if classes else sample.target) is not None:
            yield replace(
                sample,
                inputs={name: sample.inputs[name] for name in inputs},
                target=target,
                group=str(group),
                fold=None,
                tie=None,
                origin=sample.origin
                if corpus.is_manifest
                else f"{corpus.task.name} {sample.origin}",
                attributes=_attributes(sample),
                recording=FACTS["recording"](sample),
            )


def _check_classes(part: Part, target: Target, problems: Problems) -> None:
    present = {sample.target for sample in part.samples}
    if not present:
        problems.add(f"{part.name} has no samples left")
    elif absent := [repr(name) for name in target.classes if name not in present]:
        problems.add(f"{part.name} has no samples of {listed(absent)}")


def _protocol(source: LoadedCorpus) -> Protocol:
    """It is named after the source's, if that is not the default one."""
    own = source.protocol
    is_default = source.is_manifest or own == source.task.protocol()
    return Protocol(
        name=PROTOCOL if is_default else f"{PROTOCOL}_{own.name}",
        summary=PROTOCOL_SUMMARY,
        version=PROTOCOL_VERSION,
        scheme="official_split",
        validation_share=own.validation_share,
        seeds=own.seeds,
    )


def source_protocol(name: str | None) -> str | None:
    """The source's protocol, given that or the pair's."""
    return re.sub(rf"^{PROTOCOL}(_|\b)", "", name or "") or None


def _side(corpus: LoadedCorpus, classes: ClassMap) -> Side:
    return Side(
        task=corpus.task.name,
        is_manifest=corpus.is_manifest,
        protocol=corpus.protocol.name,
        protocol_version=corpus.protocol.version,
        fingerprint=corpus.dataset.fingerprint,
        language=corpus.task.corpus.language,
        asked_classes=corpus.asked_classes,
        left_out=tuple(name for name in corpus.task.target.classes if name not in classes),
    )


def _describe(action: str, part: Part, side: Side) -> str:
    counts = Counter(s.target for s in part.samples if isinstance(s.target, str))
    classes = listed([f"{name} ({count})" for name, count in sorted(counts.items())])
    line = f"{action} on {plural(len(part.samples), 'sample')} of {part.name}"
    line += f": {classes}." if classes else "."
    return line + f" Left out: {listed(side.left_out)}." * bool(side.left_out)
