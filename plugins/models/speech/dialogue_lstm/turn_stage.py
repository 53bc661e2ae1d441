"""Turn merging and the second stage: Verkholyak 2021, sections 5.2.3 and 5.2.4."""

from collections import defaultdict
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

import numpy as np
from sklearn.preprocessing import StandardScaler

from harness import Columns, Examples, Inputs, NetworkModel, Padded

from ...dialogues import in_spoken_order
from .network import TurnLstm
from .params import TurnRecipe

Samples = TypeVar("Samples", bound=Inputs)

GENDER_TAGS = {"female": 1.0, "male": -1.0, "": 0.0}


def histories(inputs: Inputs, states: np.ndarray, length: int) -> list[np.ndarray]:
    """For each sample, its speaker's last `length` turn changes, up to the one that holds it.

    A speaker's consecutive utterances are merged into one turn, and a dialogue's turns are paired
    off into turn changes. One is the speaker's state, the other turn's (zeros if the dialogue ends
    first) and the speaker's gender. `states` is (samples, width).
    """
    genders = inputs.gender if "gender" in inputs else [""] * len(inputs)
    seconds = np.array([audio.duration for audio in inputs.audio])
    by_row: dict[int, np.ndarray] = {}
    for rows in in_spoken_order(inputs, "dialogue"):
        turns = [list(turn) for _, turn in groupby(rows, key=inputs.speaker.__getitem__)]
        merged = [np.average(states[turn], axis=0, weights=seconds[turn]) for turn in turns]
        merged.append(np.zeros(states.shape[1]))
        so_far: dict[str, list[list[float]]] = defaultdict(list)
        for number, turn in enumerate(turns):
            partner = number - 1 if number % 2 else number + 1
            changes = so_far[inputs.speaker[turn[0]]]
            changes.append([*merged[number], *merged[partner], GENDER_TAGS[genders[turn[0]]]])
            by_row |= dict.fromkeys(turn, np.array(changes[-length:]))
    return [by_row[row] for row in range(len(inputs))]


def with_states(samples: Samples, states: np.ndarray) -> Samples:
    """With the first stage's predictions as one more input."""
    rows = list(states.reshape(len(samples), -1))
    return replace(samples, columns={**samples.columns, "state": rows})


class TurnStage(NetworkModel[TurnRecipe]):
    """The second stage. Its samples come from `with_states`."""

    def prepare(self, train: Examples) -> None:
        self.scaler = StandardScaler().fit(train["state"])

    def encode(self, inputs: Inputs) -> Columns:
        states = self.scaler.transform(inputs["state"])
        return {"changes": Padded(histories(inputs, states, self.params.context))}

    def build(self, columns: Columns) -> TurnLstm:
        width = 2 * self.scaler.n_features_in_ + 1
        return TurnLstm(width, self.context.target.width, self.params.cells)
