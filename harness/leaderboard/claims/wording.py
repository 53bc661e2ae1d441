"""Findings as plain text, which the terminal, Markdown and the site each escape."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import get_args

from ...errors import plural
from ...registry import installed
from ..formats.tables import TextTable, p_text, table_of
from .findings import ClaimFinding, ExperimentFinding, NeededCorpus, PairFinding, Side, State

INTRODUCTION = (
    "A claim says that one row scores better than another, in one pair of rows or several. Each "
    "pair is tested on the published rows, as bench compare does."
)
TERMS = {
    "holds": "In every pair, the row that the source favours is better",
    "reversed": "In some pair, the other row is better",
    "not shown": "Every pair was tested, and the data cannot tell some pair's rows apart, which "
    "does not make them equal",
    "not yet run": "In some pair, a row is missing or outdated, or has one seed, which gives no "
    "verdict",
    "proxy": "The same pairs with smaller or frozen backbones (the cpu profile), or on another "
    "corpus. It neither confirms nor refutes the claim",
    "lead": "How much better the favoured row scores, in points if the metric is a percentage. Its "
    "95% interval is for that pair alone, and p allows for the experiment's other pairs (Holm)",
}
CONTRIBUTING = (
    "In a command, a word in capitals is a file or folder of yours: bench info MODEL says where to "
    "get it. After the runs, bench leaderboard publish adds their rows and updates this page."
)
GROUPS = "Tested", "Tested only by proxy", "With rows, but no verdict", "Without rows"
BY_ANALYSIS = "No pair of rows can test it: read it from the output of the command."


def tally(states: Iterable[State]) -> str:
    counts = Counter(states)
    words = {"holds": "hold"} if counts["holds"] > 1 else {}
    return ", ".join(f"{counts[s]} {words.get(s, s)}" for s in get_args(State) if counts[s])


def summary(findings: Sequence[ClaimFinding]) -> str:
    line = f"{plural(len(findings), 'claim')}: {tally(each.state for each in findings)}."
    pairs = (pair for each in findings for proxy in each.proxies for pair in proxy.pairs)
    if states := [pair.state for pair in pairs if pair.interval]:
        line += f" Tested by proxy, {plural(len(states), 'pair')} of rows: {tally(states)}."
    return line


def tested(experiments: Iterable[ExperimentFinding]) -> list[ExperimentFinding]:
    """Those in which some pair has a verdict."""
    return [each for each in experiments if any(pair.interval for pair in each.pairs)]


def in_groups(findings: Sequence[ClaimFinding]) -> dict[str, list[ClaimFinding]]:
    """Under headings, with the best evidence first."""
    groups = {title: [each for each in findings if _group(each) == title] for title in GROUPS}
    return {title: group for title, group in groups.items() if group}


def _group(finding: ClaimFinding) -> str:
    is_begun = any(map(_is_begun, [finding.experiment, *finding.proxies]))
    applies = tested([finding.experiment]), tested(finding.proxies), is_begun, True
    return next(compress(GROUPS, applies))


def state_text(experiment: ExperimentFinding) -> str:
    states = [pair.state for pair in experiment.pairs]
    of_pairs = f" (of {len(states)} pairs, {tally(states)})" if len(set(states)) > 1 else ""
    return experiment.state + of_pairs


def heading(experiment: ExperimentFinding) -> str:
    name = f"Proxy {experiment.proxy}" if experiment.proxy else "The source's experiment"
    return f"{name}: {state_text(experiment)}"


def needs(experiment: ExperimentFinding) -> str:
    """The line that leads to its commands."""
    corpora = " and ".join(f"{each.title} ({each.access})" for each in experiment.corpora)
    return f"{'' if experiment.pairs else BY_ANALYSIS} It needs {corpora}:".lstrip()


def corpora(findings: Sequence[ClaimFinding]) -> list[NeededCorpus]:
    """Each that some command needs, once."""
    experiments = (each for found in findings for each in (found.experiment, *found.proxies))
    return sorted({c for each in experiments for c in each.corpora}, key=lambda c: c.name)


def rows_used(experiment: ExperimentFinding) -> list[Side]:
    sides = (side for pair in experiment.pairs for side in (pair.better, pair.worse))
    return [side for side in dict.fromkeys(sides) if side.id]


def is_worth_a_table(experiment: ExperimentFinding) -> bool:
    """A proxy that nobody has begun would only repeat the source's pairs."""
    return _is_begun(experiment) if experiment.proxy else bool(experiment.pairs)


def _is_begun(experiment: ExperimentFinding) -> bool:
    return any(pair.lead is not None or pair.remark for pair in experiment.pairs)


def pairs_table(experiment: ExperimentFinding) -> TextTable:
    remarks = dict.fromkeys(pair.remark for pair in experiment.pairs if pair.remark)
    marks = {remark: f"[{number}]" for number, remark in enumerate(remarks, 1)}
    rows = [
        {
            "favoured row": pair.better.label,
            "other row": _other_row(pair),
            "state": f"{pair.state} {marks.get(pair.remark or '', '')}".strip(),
            "lead": _number(pair, pair.lead),
            "95% interval": _interval(pair),
            "claimed": _number(pair, pair.margin),
            "the interval": _against_margin(pair, "it"),
            "p": p_text(pair.p_value),
            "metric": pair.metric,
            "board": _place(pair.better),
        }
        for pair in experiment.pairs
    ]
    return table_of(heading(experiment), rows, [f"{marks[each]} {each}." for each in marks])


def pair_line(pair: PairFinding) -> str:
    claimed = f"the claimed {_number(pair, pair.margin)}"
    facts = [] if pair.lead is None else [f"lead {_number(pair, pair.lead)}"]
    if pair.interval:
        facts.append(f"95% interval {_interval(pair)}")
    if pair.margin:
        facts.append(f"which {_against_margin(pair, claimed)}" if pair.interval else claimed[4:])
    if pair.p_value is not None:
        facts.append(f"p {p_text(pair.p_value)}")
    rows = f"{pair.better.label} over {_other_row(pair)}"
    details = "; ".join(filter(None, [", ".join(facts), pair.remark]))
    where = f"{pair.metric} on {_place(pair.better)}"
    return f"{rows}, in {where}: {pair.state}" + (f" ({details})" if details else "")


def _other_row(pair: PairFinding) -> str:
    elsewhere = _place(pair.worse) != _place(pair.better)
    return f"{pair.worse.label} on {_place(pair.worse)}" if elsewhere else pair.worse.label


def _place(side: Side) -> str:
    return f"{side.task}/{side.protocol}"


def _number(pair: PairFinding, value: float | None) -> str:
    text = "" if value is None else installed().metrics[pair.metric].format(value)
    return f"+{text}" if text[:1].isdigit() else text


def _interval(pair: PairFinding) -> str:
    return " to ".join(_number(pair, end) for end in pair.interval or ())


def _against_margin(pair: PairFinding, margin: str) -> str:
    if pair.excludes_margin is None:
        return ""
    return f"{'excludes' if pair.excludes_margin else 'includes'} {margin}"
