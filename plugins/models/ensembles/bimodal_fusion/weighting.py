"""Verkholyak 2021, section 7.3.2: P = α P_audio + β P_text + (1 − α − β) P_sentiment.

predictions: (members, samples, outputs), with NaN where a member has none.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

STEPS = 10
THESIS_WEIGHTS = {"acoustic": 7, "text": 3, "sentiment": 0}  # in steps


def candidate_weights(
    members: Sequence[str], preferred: Mapping[str, int] = THESIS_WEIGHTS
) -> np.ndarray:
    """(candidates, members), each summing to 1, with those nearest the `preferred` ones first.

    The thesis's are rescaled to these members, so without audio the text gets all the weight.
    """
    thesis = np.array([preferred[name] for name in members])
    thesis = STEPS * thesis / thesis.sum()
    grid = [steps for steps in np.ndindex((STEPS + 1,) * len(members)) if sum(steps) == STEPS]
    grid.sort(key=lambda steps: math.dist(steps, thesis))
    return np.array(grid) / STEPS


def weighted_mean(predictions: np.ndarray, weights: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """(samples, outputs), over the members that have a prediction; `prior` where none has."""
    present = ~np.isnan(predictions)
    shares = present * weights[:, None, None]
    shares = np.where(shares.any(axis=0), shares, present)
    total = shares.sum(axis=0)
    fused = np.broadcast_to(prior, total.shape).copy()
    return np.divide(np.nansum(shares * predictions, axis=0), total, out=fused, where=total > 0)


def sentiment_of(classes: Sequence[str], sentiments: Mapping[str, str]) -> list[str]:
    """Each class's sentiment, or else its own name. Empty if none, or all, share one."""
    # The user's entries come after the built-in ones, so "Surprise" overrides "surprise".
    by_name = {name.casefold(): sentiment for name, sentiment in sentiments.items()}
    found = [by_name.get(name.casefold(), name.casefold()) for name in classes]
    return found if 1 < len(set(found)) < len(classes) else []
