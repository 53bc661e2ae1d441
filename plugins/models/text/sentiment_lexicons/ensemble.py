"""The vote over folds (section 6.3.2), and the ensemble of ensembles (6.3.3 and figure 6.4)."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from harness import BenchError, Context, Examples, Inputs, Model

from .baselines import BaselineModel, TfidfModel
from .choice import ChoosingModel
from .lexicons import LexiconModel
from .params import EnsembleParams, VoteParams


class FoldVote(Model[VoteParams]):
    """Each fold has an ensemble, here of one member, and the ensembles vote."""

    def new_members(self) -> dict[str, ChoosingModel[Any]]:
        return {"lexicons": LexiconModel(self.params, self.member_context())}

    def member_context(self) -> Context:
        return replace(self.context, artifacts={})

    def fit(self, train: Examples, validation: Examples) -> None:
        examples, folds = train + validation, self.params.folds
        if (groups := len(set(examples.groups))) < folds:
            raise BenchError(
                f"The ensemble cannot make {folds} folds of {groups} speakers or other groups. "
                "Set fewer `folds`."
            )
        self.class_counts = np.bincount(examples.targets, minlength=self.context.target.width)
        splits = StratifiedGroupKFold(folds).split(examples.ids, examples.targets, examples.groups)
        self.ensembles = [
            self._ensemble(number, examples.take(fit_rows), examples.take(held_out))
            for number, (fit_rows, held_out) in enumerate(splits)
        ]

    def _ensemble(self, fold: int, train: Examples, held_out: Examples) -> list[ChoosingModel[Any]]:
        """One fold's ensemble. Its members are not refitted on `held_out`, so the folds differ."""
        members = self.new_members()
        for name, member in members.items():
            member.choose(train, held_out)
            for file, text in member.context.artifacts.items():
                self.context.artifacts[f"fold_{fold}_{name}_{file}"] = text
            self.context.device_used = member.context.device_used or self.context.device_used
        return list(members.values())

    def predict(self, inputs: Inputs) -> np.ndarray:
        votes = [
            [member.estimator.predict(member.features(inputs)) for member in ensemble]
            for ensemble in self.ensembles
        ]
        winners = [vote_shares(np.array(own), self.class_counts).argmax(axis=1) for own in votes]
        return vote_shares(np.array(winners), self.class_counts)


class NestedEnsemble(FoldVote):
    params: EnsembleParams

    def new_members(self) -> dict[str, ChoosingModel[Any]]:
        return super().new_members() | {
            "tfidf": TfidfModel(self.params.tfidf, self.member_context()),
            "baseline": BaselineModel(self.params, self.member_context()),
        }


def vote_shares(votes: np.ndarray, class_counts: np.ndarray) -> np.ndarray:
    """The classes voted for, (voters, samples), as shares of the votes, (samples, classes).

    One more vote is split among the classes, with more to the rarer. So the rarest of the tied
    classes has the highest share, a lead is never overturned, and no share is 0.
    """
    classes = np.arange(len(class_counts))
    preference = len(classes) - class_counts.argsort(kind="stable").argsort()
    tally = (votes[..., None] == classes).sum(axis=0)
    return (tally + preference / preference.sum()) / (len(votes) + 1)
