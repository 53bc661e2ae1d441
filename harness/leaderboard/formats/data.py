"""A board for programs and spreadsheets: JSON and CSV. Scores are fractions."""

import json
from collections.abc import Mapping
from typing import Any

from ...escaping import csv_text
from ...results.statistics.verdicts import Verdict
from ..board import Board, Row
from .tables import remarks

# So that several boards' lines can share a sheet.
ON_EVERY_LINE = "task", "protocol", "protocol_version", "data_fingerprint", "main_metric"


def board_json(board: Board) -> str:
    return json_text(board.model_dump(mode="json"))


def json_text(document: Mapping[str, Any]) -> str:
    """A line for each key and for each item of a list, which is compact and still diffs well."""

    def line(value: Any) -> str:
        return json.dumps(value, separators=(",", ":"), allow_nan=False)

    def block(value: Any) -> str:
        is_list = isinstance(value, list) and value
        return "[\n" + ",\n".join(map(line, value)) + "\n]" if is_list else line(value)

    return "{\n" + ",\n".join(f"{line(k)}:{block(v)}" for k, v in document.items()) + "\n}\n"


def board_csv(board: Board) -> str:
    """A line for each ranked row, then for each reported result."""
    against_best = board.against_best()
    records = [_ranked(row, against_best.get(row.id)) for row in board.rows]
    records += [
        {"kind": "reported", "name": row.name, "model": row.preset, "notes": row.note}
        | {"source": row.source, "citation": row.citation}
        | {name: figure.value for name, figure in row.scores.items()}
        for row in board.reported
    ]
    headers = list(dict.fromkeys(["kind", *(name for record in records for name in record)]))
    shared = {name: getattr(board, name) for name in ON_EVERY_LINE}
    lines = ([*map(record.get, headers), *shared.values()] for record in records)
    return csv_text([[*headers, *shared], *lines])


def _ranked(row: Row, pair: Verdict | None) -> dict[str, Any]:
    low, high = row.interval or (None, None)
    best_rank, worst_rank = row.possible_ranks or (None, None)
    gap_low, gap_high = (pair and pair.swapped().interval) or (None, None)
    return {
        "kind": "ranked",
        "rank": row.rank,
        "id": row.id,
        "name": row.label,
        "model": row.identity.model,
        "profile": None if row.external else row.identity.profile,
        "seeds": row.seeds,
        "standing": row.standing,
        "interval_low": low,
        "interval_high": high,
        **{
            name + suffix: value
            for name, score in row.scores.items()
            for suffix, value in (("", score.mean), ("_std", score.std))
        },
        **(row.cost.model_dump() if row.cost else {}),
        "notes": "; ".join(remarks(row)),
        "command": row.command,
        "best_possible_rank": best_rank,
        "worst_possible_rank": worst_rank,
        "gap": pair and -pair.difference + 0.0,
        "gap_low": gap_low,
        "gap_high": gap_high,
        "p_value": pair and pair.p_value,
        "chance": row.chance and row.chance.score,
        "chance_p_value": row.chance and row.chance.p_value,
        **({"by_sample": row.by_sample.mean} if row.by_sample else {}),
        **({"at_home": row.home.score.mean} if row.home else {}),
    }
