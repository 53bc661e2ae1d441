"""A claim for the terminal."""

from collections.abc import Iterator
from textwrap import fill

from ...escaping import visible
from ..formats.terminal import WIDTH
from .findings import ClaimFinding, ExperimentFinding
from .wording import heading, needs, pair_line, state_text


def claim_text(finding: ClaimFinding, *, in_full: bool) -> str:
    """In brief it has only the pairs that were tested, and no command for a proxy."""
    lines = [
        f"{finding.name}: {state_text(finding.experiment)}",
        _wrap(f"{finding.sentence} ({finding.source})", 1),
    ]
    if in_full and finding.note:
        lines.append(_wrap(finding.note, 1))
    lines += _experiment_lines(finding.experiment, 1, in_full=in_full)
    for proxy in finding.proxies:
        if in_full or any(pair.interval for pair in proxy.pairs):
            lines += [_wrap(heading(proxy), 1), *_experiment_lines(proxy, 2, in_full=in_full)]
    return "\n".join(lines)


def _experiment_lines(experiment: ExperimentFinding, depth: int, *, in_full: bool) -> Iterator[str]:
    for pair in experiment.pairs:
        if in_full or pair.interval or (pair.remark and not experiment.proxy):
            yield _wrap(pair_line(pair), depth, "- ")
    if experiment.commands and (in_full or not experiment.proxy):
        yield _wrap(needs(experiment), depth)
        # Not wrapped, so that they can be pasted.
        yield from ("  " * (depth + 1) + visible(command) for command in experiment.commands)


def _wrap(text: str, depth: int, bullet: str = "") -> str:
    indent = "  " * depth
    return fill(
        visible(text),
        WIDTH,
        initial_indent=indent + bullet,
        subsequent_indent=indent + " " * len(bullet),
        break_long_words=False,
        break_on_hyphens=False,
    )
