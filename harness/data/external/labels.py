"""The classes that two corpora share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...errors import Problems, listed
from ...specs.external import ExternalTest
from ...specs.task import Target, TaskSpec
from ..classes import parse_classes
from ..manifest.cells import spelling

ClassMap = Mapping[str, str]  # from a corpus's own classes to the shared ones


@dataclass(frozen=True)
class SharedTarget:
    target: Target
    source: ClassMap
    test: ClassMap


def share_target(
    source: TaskSpec, test: TaskSpec, pair: ExternalTest, problems: Problems
) -> SharedTarget:
    """It needs no data. The result holds only if it adds nothing to `problems`."""
    unmatched = SharedTarget(source.target, {}, {})
    if source.target.kind != test.target.kind:
        kinds = f"{source.name} is a {source.target.kind}, and {test.name} a {test.target.kind}"
        problems.add(f"they have different kinds of target: {kinds}")
        return unmatched
    if not source.target.classes:
        if pair.classes or pair.test_classes or pair.positive:
            problems.add("a regression has no classes to choose")
        return unmatched

    ours = _renamed(source, pair.classes, "--classes", problems)
    theirs = _renamed(test, pair.test_classes, "--test-classes", problems)
    shared = [name for name in dict.fromkeys(ours.values()) if name in theirs.values()]
    if len(shared) < 2:
        problems.add(
            f"they have {f'only the class {shared[0]!r}' if shared else 'no class'} in common, and "
            f"a score needs two: {source.name} has {_quoted(ours)}, and {test.name} has "
            f"{_quoted(theirs)}. Rename the first's with --classes or the second's with "
            "--test-classes, as in NAME=LABEL+LABEL,NAME=LABEL"
        )
        return unmatched

    positive = pair.positive and spelling(pair.positive)
    if positive and (len(shared) != 2 or positive not in shared):
        problems.add(f"--positive must be one of exactly two shared classes: {listed(shared)}")
        return unmatched
    named = {ours.get(source.target.positive or ""), theirs.get(test.target.positive or "")}
    if not positive and len(shared) == 2 and len(agreed := named & {*shared}) == 1:
        (positive,) = agreed
    return SharedTarget(
        Target(name=source.target.name, classes=tuple(shared), positive=positive),
        *({own: name for own, name in each.items() if name in shared} for each in (ours, theirs)),
    )


def declared_target(source: TaskSpec, test: TaskSpec, pair: ExternalTest) -> Target:
    problems = Problems(pair.name)
    shared = share_target(source, test, pair, problems)
    problems.raise_if_any()
    return shared.target


def main_metric(source: TaskSpec) -> str:
    """For classes UAR, which does not change with each corpus's mix of them."""
    return "uar" if source.target.classes else source.main_metric


def _renamed(task: TaskSpec, choices: Sequence[str], flag: str, problems: Problems) -> ClassMap:
    own = {spelling(name): name for name in task.target.classes}
    chosen = parse_classes(choices, flag) if choices else {label: label for label in own}
    if absent := [repr(label) for label in chosen if label not in own]:
        has = listed([*map(repr, own)])
        problems.add(f"{flag} names {listed(absent)}, but {task.name} has only {has}")
    return {name: chosen[label] for label, name in own.items() if label in chosen}


def _quoted(classes: ClassMap) -> str:
    return listed([*map(repr, dict.fromkeys(classes.values()))]) or "none"
