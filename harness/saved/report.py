"""Predictions as a terminal table, JSON and CSV."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..escaping import csv_text, visible
from ..specs.task import Target
from .card import NOTICE, Card

NAME_WIDTH = 60


@dataclass(frozen=True)
class PredictionReport:
    card: Card
    names: Sequence[str]
    output: np.ndarray
    caveats: Sequence[str]

    def document(self) -> dict[str, Any]:
        card = self.card
        return {
            "model": card.identity.model,
            "task": card.identity.task,
            "profile": card.identity.profile,
            "target": card.target.name,
            "synthetic": card.synthetic,
            "caveats": list(self.caveats),
            "notice": NOTICE,
            "predictions": [
                {"input": name, **prediction(output, card.target)}
                for name, output in zip(self.names, self.output, strict=True)
            ],
        }

    def table(self) -> list[list[str]]:
        """The header and the rows, fit for a terminal."""
        return [
            [f"{cell:.3f}" if isinstance(cell, float) else _short(cell) for cell in row]
            for row in self._rows()
        ]

    def csv(self) -> str:
        """The caveats are on every line, so that they stay with whatever is copied out."""
        header, *rows = self._rows()
        if self.caveats:
            header, rows = [*header, "caveats"], [[*row, " ".join(self.caveats)] for row in rows]
        return csv_text([header, *rows])

    def _rows(self) -> list[list[Any]]:
        target = self.card.target
        rows: list[list[Any]] = [["input", "prediction", *(f"p({c})" for c in target.classes)]]
        for name, output in zip(self.names, self.output, strict=True):
            found = prediction(output, target)
            rows.append([name, found["prediction"], *found.get("probabilities", {}).values()])
        return rows


def prediction(output: np.ndarray, target: Target) -> dict[str, Any]:
    if not target.classes:
        return {"prediction": float(output)}
    probabilities = dict(zip(target.classes, output.tolist(), strict=True))
    return {"prediction": target.classes[output.argmax()], "probabilities": probabilities}


def fallback_caveats(
    names: Sequence[str], ids: Sequence[str], fallbacks: Mapping[str, str]
) -> list[str]:
    """One for each of these samples that the model listed in `Context.fallbacks`."""
    return [
        f"{name} has {fallbacks[id_]}: its prediction rests on its other inputs or, without any, "
        "on the training labels alone."
        for name, id_ in zip(names, ids, strict=True)
        if id_ in fallbacks
    ]


def _short(text: str) -> str:
    """Cut out the middle, because paths differ at their ends."""
    text, half = visible(" ".join(text.split())), NAME_WIDTH // 2
    return text if len(text) <= NAME_WIDTH else f"{text[: half - 3]}...{text[-half:]}"
