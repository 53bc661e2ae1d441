"""A model whose prediction for a turn follows from that turn's words and the turn before."""

import numpy as np

from harness import Model


class Echo(Model):
    inputs = ("text", "dialogue", "turn_order", "speaker", "gender")

    def fit(self, train, validation):
        pass

    def predict(self, inputs):
        turns = list(zip(inputs.dialogue, inputs.turn_order, strict=True))
        said = dict(zip(turns, inputs.text, strict=True))
        assert len(said) == len(turns)
        sad = [
            0.1 + 0.5 * ("sad" in said[d, n]) + 0.2 * ("sad" in said.get((d, n - 1), ""))
            for d, n in turns
        ]
        return np.column_stack([1 - np.array(sad), sad])
