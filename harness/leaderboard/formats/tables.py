"""What a board shows, as plain text that each format has yet to escape."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from typing import NamedTuple

from ...errors import plural
from ...io.synthetic import marked
from ...results.records import extra_data_labels
from ...results.scores import HEADLINE, Score
from ...results.statistics.chance import NOT_ABOVE
from ...results.statistics.verdicts import Verdict
from ..board import Board, Home, Metric, Reported, Row, cited

BY_PERSON = "Scores are by person, from the mean of each person's predictions."
AT_HOME = "at home"
RERUN = "our rerun - theirs"
RERUN_MEANS = (
    "Our rerun is bench's re-implementation of that one method, not the best row. A difference "
    "shows how closely it reproduces the printed figure."
)
BY_FOLD = "Where a source averages its folds, so does our side of the difference."


class TextTable(NamedTuple):
    title: str
    headers: list[str]
    rows: list[list[str]]
    notes: Sequence[str] = ()

    def only(self, headers: Container[str]) -> "TextTable":
        return self.without([name for name in self.headers if name not in headers])

    def without(self, headers: Container[str]) -> "TextTable":
        kept = [column for column, name in enumerate(self.headers) if name not in headers]
        names, *rows = ([row[column] for column in kept] for row in [self.headers, *self.rows])
        return self._replace(headers=names, rows=rows)


def title(board: Board) -> str:
    name = f"{board.task}, protocol {board.protocol}, version {board.protocol_version}"
    return marked(name, board.synthetic)


def facts(board: Board) -> list[str]:
    protocol = board.protocol_summary and f"Protocol: {board.protocol_summary}"
    return [*sentences(board.summary, protocol, size(board)), *version(board)]


def size(board: Board) -> str:
    if not board.rows:
        return ""
    best = board.rows[0]
    scored = f"{best.n_scored} people" if best.by_sample else plural(best.n_scored, "test sample")
    return f"{scored} in {plural(best.n_groups, 'group')}"


def version(board: Board) -> list[str]:
    return sentences(
        f"Data fingerprint {board.data_fingerprint}" if board.data_fingerprint else "",
        f"Revision {board.revision}, of {board.history[-1].date}" if board.history else "",
    )


def sentences(*lines: str) -> list[str]:
    return [line.rstrip(".") + "." for line in lines if line]


def warnings(board: Board) -> list[str]:
    applies = {
        f"The protocol is now at version {board.newer_version}.": board.newer_version,
        "These scores are of a stand-in, and mean nothing.": board.synthetic,
    }
    return [line for line, true in applies.items() if true]


def ranking(board: Board) -> TextTable:
    main, *others = ranked_metrics(board)
    against_best = board.against_best()
    rows = []
    for row in board.rows:
        score, pair = row.scores[main], against_best.get(row.id)
        cells = {
            "#": str(row.rank),
            "model": row.label,
            main: score_text(board, main, score),
            "95% interval": interval_text(board, row.interval),
            AT_HOME: score_text(board, main, row.home.score if row.home else None),
            "by sample": score_text(board, main, row.by_sample),
            "by fold": fold_text(board, main, score),
            "vs best": verdict_text(row.standing),
            "possible ranks": ranks_text(row),
            "gap": number(board, main, -pair.difference, "+") if pair else "",
            "its interval": gap_interval_text(board, pair),
            "p": p_text(pair.p_value if pair else None),
            "ASO": aso_text(pair.aso_eps_min if pair else None),
            "chance": number(board, main, row.chance.score) if row.chance else "",
            "chance p": p_text(row.chance.p_value if row.chance else None),
            **{name: score_text(board, name, row.scores.get(name)) for name in others},
            "seeds": str(row.seeds),
            "s/seed": f"{row.cost.seconds_per_seed:.1f}" if row.cost else "",
            "profile": "" if row.external else row.identity.profile,
            "notes": "; ".join(remarks(row)),
        }
        rows.append(cells)
    return table_of("Ranking", rows, ranking_notes(board))


def ranked_metrics(board: Board) -> list[str]:
    """The main one first. Of two classes, the positive one's F1 stands for the macro F1."""
    present = {name for row in board.rows for name in row.scores}
    if "f1" in present:
        present.discard("f1_macro")
    return list(dict.fromkeys([board.main_metric, *(name for name in HEADLINE if name in present)]))


def ranking_notes(board: Board) -> list[str]:
    reasons = (pair.no_verdict for pair in board.against_best().values())
    notes = [
        "Mean ± standard deviation over seeds. Not separated: these data cannot tell the row from "
        "the best, which does not make them equal.",
        BY_PERSON if any(row.by_sample for row in board.rows) else "",
        home_line(board),
        *(f"No verdict: {reason}." for reason in dict.fromkeys(reasons) if reason),
        chance_line(board),
    ]
    return list(filter(None, notes))


def gap_notes(board: Board) -> list[str]:
    tested = sum(pair.p_value is not None for pair in board.pairs)
    gap = f"The gap is the row's {board.main_metric} minus the best's."
    tests = (
        "Its 95% interval is for that pair alone. p and the possible ranks allow for "
        f"{plural(tested, 'tested pair')} (Holm), and p below 0.05 separates two rows."
    )
    return [f"{gap} {tests}" if tested else gap] if board.pairs else []


def home_line(board: Board) -> str:
    return next((describe_home(row.home, board.main_metric) for row in board.rows if row.home), "")


def describe_home(home: Home, metric_name: str) -> str:
    line = (
        f"At home: the {metric_name} of the same model and settings on {home.task}, protocol "
        f"{home.protocol}."
    )
    if home.other_classes:
        line += f" The classes there differ: {', '.join(home.other_classes)}."
    return line


def chance_line(board: Board) -> str:
    tested = [row.chance for row in board.rows if row.chance and row.chance.p_value is not None]
    if not tested:
        return ""
    ends = (pick(chance.score for chance in tested) for pick in (min, max))
    level = " to ".join(dict.fromkeys(number(board, board.main_metric, end) for end in ends))
    above = sum(not chance.not_above for chance in tested)
    return (
        f"Above chance: {above} of {plural(len(tested), 'row')}. With unrelated labels, their "
        f"predictions would score {level}."
    )


def remarks(row: Row) -> list[str]:
    transcripts = row.identity.transcripts
    renamed = row.name != row.identity.model and not row.external
    return [
        *(["floor"] if row.floor else []),
        # A withheld row of format 1 has no label for its extra data.
        *dict.fromkeys([*row.labels, *extra_data_labels(row.extra_training_data)]),
        *([NOT_ABOVE] if row.chance and row.chance.not_above else []),
        *([f"runs {row.identity.model}"] if renamed else []),
        *(backbone.partition("@")[0] for backbone in row.backbones),
        *([f"transcripts: {re.split('@| [(]', transcripts)[0]}"] if transcripts else []),
    ]


def withdrawn(board: Board) -> TextTable:
    rows = [
        {
            "model": row.label,
            "id": row.id,
            board.main_metric: score_text(board, board.main_metric, row.score),
            "why": f"{row.status}: {row.reason}",
        }
        for row in board.withdrawn
    ]
    return table_of("No longer ranked", rows)


def history(board: Board) -> TextTable:
    rows = [
        {"revision": str(e.revision), "date": e.date, "change": e.action, "row": e.row}
        | {"why": e.reason}
        for e in board.history
    ]
    return table_of("History", rows)


def reported(board: Board, room: int) -> TextTable:
    """With the first `room` metrics, and any other without which a row would have no score."""
    every = reported_metrics(board)
    names = every[:room]
    for row in board.reported:
        if row.scores.keys().isdisjoint(names):
            names += [name for name in every if name in row.scores][:1]
    rows = [
        {
            "method": row.name,
            **{name: row.scores[name].printed if name in row.scores else "" for name in names},
            RERUN: distance(board, row),
            "source": source(row),
            "preset": row.preset or "",
            "note": row.note,
        }
        for row in board.reported
    ]
    notes = [*rerun_notes(board), *source_notes(board)]
    if left_out := len(every) - len(names):
        notes.append(f"The site, the CSV and the JSON have {plural(left_out, 'more metric')}.")
    return table_of("Reported in the literature, not ranked", rows, notes)


def with_all_reported(boards: Sequence[Board]) -> Board:
    """The first of some boards of one task, with the reported results of them all."""
    merged = {
        "reported": [row for board in boards for row in board.reported],
        "reported_notes": dict(item for board in boards for item in board.reported_notes.items()),
        "references": dict(item for board in boards for item in board.references.items()),
    }
    return boards[0].model_copy(update=merged)


def rerun_notes(board: Board) -> list[str]:
    rerun = [row for row in board.reported if row.distance]
    return [RERUN_MEANS] * bool(rerun) + [BY_FOLD] * any(row.by_fold for row in rerun)


def source_notes(board: Board) -> list[str]:
    return [f"{source}: {note}" for source, note in board.reported_notes.items()]


def reported_metrics(board: Board) -> list[str]:
    """The main one, then the most often reported, with those of single classes last."""
    counts = Counter(name for row in board.reported for name in row.scores)
    return sorted(counts, key=lambda name: (name != board.main_metric, ":" in name, -counts[name]))


def sources(board: Board) -> dict[str, str]:
    """Full citations, by what they are of: the corpora, then the works whose figures are shown."""
    corpora = {f"The data of {each.task}": each.citation for each in board.corpora if each.citation}
    return corpora | dict(sorted(board.references.items()))


def source(row: Reported) -> str:
    return cited(row.citation, row.source)


def distance(board: Board, row: Reported) -> str:
    if not (name := _rerun_metric(board, row)):
        return ""
    which = "" if name == board.main_metric else f" ({name})"
    return number(board, name, row.distance[name], sign="+") + which


def rerun_score(board: Board, row: Reported) -> str:
    """Our score for a reported method that has a `distance`."""
    name = _rerun_metric(board, row)
    return number(board, name, row.scores[name].value + row.distance[name])


def _rerun_metric(board: Board, row: Reported) -> str:
    """The main one or, if that was not reported, the first that was."""
    return next((name for name in (board.main_metric, *row.distance) if name in row.distance), "")


def metric(board: Board, name: str) -> Metric:
    return board.metrics[name.partition(":")[0]]


def number(board: Board, name: str, value: float, sign: str = "") -> str:
    return f"{100 * value:{sign}z.2f}" if metric(board, name).percent else f"{value:{sign}z.3f}"


def score_text(board: Board, name: str, score: Score | None) -> str:
    return _spread(board, name, score.mean, score.std) if score else ""


def fold_text(board: Board, name: str, score: Score) -> str:
    return "" if score.fold_std is None else _spread(board, name, score.fold_mean, score.fold_std)


def interval_text(board: Board, interval: Sequence[float] | None) -> str:
    return " to ".join(number(board, board.main_metric, end) for end in interval or ())


def verdict_text(standing: str) -> str:
    return {"untested": "no verdict", "tied": "not separated"}.get(standing, standing)


def ranks_text(row: Row) -> str:
    return " to ".join(map(str, dict.fromkeys(row.possible_ranks or ())))


def gap_interval_text(board: Board, against_best: Verdict | None) -> str:
    return interval_text(board, against_best.swapped().interval if against_best else None)


def chance_text(board: Board, row: Row) -> str:
    chance = row.chance
    if not chance:
        return ""
    main = board.main_metric
    return chance.describe(number(board, main, chance.score), board.metrics[main].higher_is_better)


def p_text(p: float | None) -> str:
    if p is None:
        return ""
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def aso_text(eps_min: float | None) -> str:
    return "" if eps_min is None else f"{eps_min:.2f}"


def table_of(title: str, rows: Sequence[dict[str, str]], notes: Sequence[str] = ()) -> TextTable:
    """Without the columns that are empty."""
    headers = [name for name in (rows[0] if rows else ()) if any(row[name] for row in rows)]
    return TextTable(title, headers, [[row[name] for name in headers] for row in rows], notes)


def _spread(board: Board, name: str, mean: float | None, std: float | None) -> str:
    return " ± ".join(number(board, name, value) for value in (mean, std) if value is not None)
