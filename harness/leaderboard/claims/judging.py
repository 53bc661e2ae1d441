"""Testing claims against rows, with the statistics of `bench compare`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product

from ...errors import BenchError
from ...registry import installed
from ...results.statistics.estimate import ALPHA, SMALLEST_P, Interval
from ...results.statistics.evidence import Evidence
from ...results.statistics.verdicts import NO_SKILL, PairTest, holm
from ..board import rounded
from ..command import transcriber
from ..entry import Entry
from ..pairs import judge_entries
from ..verify import changes
from .experiments import Contrast, Experiment
from .findings import (
    ClaimFinding,
    ExperimentFinding,
    NeededCorpus,
    PairFinding,
    Side,
    State,
    overall,
)
from .reading import CheckedClaim
from .rows import NeededRow, running_commands

ONE_SEED = "one seed cannot show how much a score varies"
UNLIKE = "the rows' data, transcripts or supplied files do not go together"
UNPAIRED = "the rows are on two boards, so they differ only if their own intervals do not overlap"
NO_INTERVAL = "a row has no interval under this metric"


@dataclass(frozen=True)
class Measurement:
    """A pair by itself, before the correction for the other pairs."""

    entries: tuple[Entry | None, Entry | None]
    lead: float | None = None
    interval: Interval | None = None  # None if it cannot be tested
    p_value: float | None = None
    is_separated: bool = False
    remark: str | None = None


class Judge:
    """`entries` are the boards' current rows, and `tests` those that their ledgers hold."""

    def __init__(self, entries: Iterable[Entry], tests: Sequence[PairTest] = ()) -> None:
        # Of two rows that would do, never the one with the better score.
        self.by_model = defaultdict(list)
        for entry in sorted(entries, key=lambda e: (len(e.run.seeds), e.computed), reverse=True):
            self.by_model[entry.record.identity.model].append(entry)
        self.tests = tests

    def claim(self, checked: CheckedClaim) -> ClaimFinding:
        claim, (own, *proxies) = checked
        if claim.analysis:
            finding = _finding(own, [], [f"bench analyze {claim.analysis}"], checked.tasks)
        else:
            finding = self._experiment(own)
        return ClaimFinding(
            **claim.model_dump(include={"name", "sentence", "source", "note"}),
            state=finding.state,
            experiment=finding,
            proxies=list(map(self._experiment, proxies)),
        )

    def _experiment(self, experiment: Experiment) -> ExperimentFinding:
        measured = _corrected([*map(self._measure, experiment.contrasts)])
        both = list(zip(experiment.contrasts, measured, strict=True))
        to_run = [row for contrast, each in both for row in _rows_to_run(contrast, each)]
        pairs = [_pair_finding(contrast, each) for contrast, each in both]
        return _finding(experiment, pairs, running_commands(to_run), [row.task for row in to_run])

    def _measure(self, contrast: Contrast) -> Measurement:
        (better, why_no_better), (worse, why_no_worse) = map(self._current, contrast.rows)
        if not (better and worse):
            found = next(iter(better), None), next(iter(worse), None)
            return Measurement(found, remark="; ".join(why_no_better + why_no_worse) or None)
        alike = [pair for pair in product(better, worse) if _are_alike(contrast, *pair)]
        measured = [self._test(contrast, *pair) for pair in alike]
        untested = measured[0] if measured else Measurement((None, None), remark=UNLIKE)
        return next((each for each in measured if each.interval), untested)

    def _current(self, row: NeededRow) -> tuple[list[Entry], list[str]]:
        """The entries that are this row as its model is now or, without any, why not."""
        changed = {e: changes(e, installed()) for e in self.by_model[row.model] if row.matches(e)}
        if current := [entry for entry in changed if not changed[entry]]:
            return current, []
        return [], [f"{e.id} is outdated in its {' and '.join(changed[e])}" for e in changed]

    def _test(self, contrast: Contrast, better: Entry, worse: Entry) -> Measurement:
        metric, entries = installed().metrics[contrast.metric], {"better": better, "worse": worse}
        try:
            evidence = {side: entry.evidence_under(metric) for side, entry in entries.items()}
        except BenchError as error:
            return Measurement((better, worse), remark=str(error).rstrip("."))
        lead = metric.sign * (evidence["better"].mean - evidence["worse"].mean)
        untested = Measurement((better, worse), lead)
        if not all(each.seed_noise for each in evidence.values()):
            return replace(untested, remark=ONE_SEED)
        chance = {side: entries[side].chance_under(evidence[side]) for side in entries}
        if better.board == worse.board:
            (verdict,) = judge_entries(entries, evidence, chance, self.tests)
            return replace(
                untested,
                interval=verdict.interval and _signed(verdict.interval, metric.sign),
                p_value=verdict.p_unadjusted,
                is_separated=bool(verdict.winner),
                remark=verdict.no_verdict,
            )
        a, b = (_own_interval(entries[side], evidence[side]) for side in entries)
        if not (a and b):
            return replace(untested, remark=NO_INTERVAL)
        low, high = _signed((a[0] - b[1], a[1] - b[0]), metric.sign)
        leader = chance["better" if lead > 0 else "worse"]
        if leader and leader.not_above:
            return replace(untested, interval=(low, high), remark=NO_SKILL)
        is_separated = not low <= 0 <= high
        return replace(untested, interval=(low, high), is_separated=is_separated, remark=UNPAIRED)


def _are_alike(contrast: Contrast, a: Entry, b: Entry) -> bool:
    """Whether nothing but what the claim names could explain a gap between them."""
    if a.id == b.id and a.board == b.board:
        return False
    if contrast.better.place == contrast.worse.place and a.board != b.board:
        return False
    # One placeholder means one file, and two mean two.
    ours, theirs = contrast.better.files(a), contrast.worse.files(b)
    both = [(ours[name], theirs[name]) for name in ours.keys() & theirs.keys()]
    has_right_files = all((x[0] == y[0]) == (x[1] == y[1]) for x, y in both)
    transcripts = filter(None, (entry.record.identity.transcripts for entry in (a, b)))
    return has_right_files and len({transcriber(each) or each for each in transcripts}) < 2


def _own_interval(entry: Entry, evidence: Evidence) -> Interval | None:
    if not entry.stored_summary:
        return evidence.interval()
    is_main = evidence.metric.name == entry.record.main_metric
    return entry.stored_summary.interval if is_main else None


def _signed(interval: Interval, sign: int) -> Interval:
    return interval if sign > 0 else (-interval[1], -interval[0])


def _corrected(measured: Sequence[Measurement]) -> list[Measurement]:
    """By Holm's method, or among many equal pairs one would look reversed."""
    adjusted = iter(holm([each.p_value for each in measured if each.p_value is not None]))
    corrected = []
    for each in measured:
        p = None if each.p_value is None else max(next(adjusted), SMALLEST_P)
        is_separated = each.is_separated and (p is None or p < ALPHA)
        corrected.append(replace(each, p_value=p, is_separated=is_separated))
    return corrected


def _rows_to_run(contrast: Contrast, measured: Measurement) -> Sequence[NeededRow]:
    if measured.interval:
        return []
    # A row whose predictions are withheld can be tested only by someone who has run it too.
    lacking = [
        row
        for row, entry in zip(contrast.rows, measured.entries, strict=True)
        if not entry or entry.stored_summary or not entry.evidence.seed_noise
    ]
    return lacking or contrast.rows


def _state(measured: Measurement) -> State:
    if measured.lead is None or not measured.interval:
        return "not yet run"
    if not measured.is_separated:
        return "not shown"
    return "holds" if measured.lead > 0 else "reversed"


def _pair_finding(contrast: Contrast, measured: Measurement) -> PairFinding:
    better, worse = map(_side, contrast.rows, measured.entries)
    margin, interval = rounded(contrast.margin), rounded(measured.interval)
    return PairFinding(
        better=better,
        worse=worse,
        metric=contrast.metric,
        margin=margin,
        state=_state(measured),
        lead=rounded(measured.lead),
        interval=interval,
        excludes_margin=not interval[0] <= margin <= interval[1] if margin and interval else None,
        p_value=rounded(measured.p_value),
        remark=measured.remark,
    )


def _side(row: NeededRow, entry: Entry | None) -> Side:
    used = {"id": entry.id, "board": entry.board.folder} if entry else {}
    return Side(label=row.label, task=row.task, protocol=row.protocol, **used)


def _finding(
    experiment: Experiment, pairs: list[PairFinding], commands: list[str], tasks: Sequence[str]
) -> ExperimentFinding:
    corpora = {(corpus := installed().tasks[task].corpus).name: corpus for task in tasks}
    fields = set(NeededCorpus.model_fields)
    return ExperimentFinding(
        proxy=experiment.proxy,
        state=overall([pair.state for pair in pairs]),
        pairs=pairs,
        commands=commands,
        corpora=[NeededCorpus(**corpus.model_dump(include=fields)) for corpus in corpora.values()],
    )
