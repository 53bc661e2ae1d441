import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.registry import installed
from harness.testing import Trial
from harness.testing.checks import trains_every_part
from harness_plugins.models.ensembles.voting import majority_vote
from harness_plugins.models.speech.cnn_lstm.model import CnnLstmModel


def test_two_doubtful_voters_beat_a_sure_one():
    predictions = np.array([[0.55, 0.45], [0.55, 0.45], [0.1, 0.9]])
    assert majority_vote(predictions) == pytest.approx([2.4 / 4, 1.6 / 4])


def test_a_tie_goes_to_the_surer_side():
    assert majority_vote(np.array([[0.6, 0.4], [0.1, 0.9]])).argmax() == 1


def test_numbers_are_averaged():
    assert majority_vote(np.array([10.0, 11.0, 30.0])) == 17


@given(st.integers(1, 21), st.integers(2, 7), st.integers(0, 1000))
def test_the_winner_has_the_most_votes(voters, classes, seed):
    predictions = np.random.default_rng(seed).dirichlet([0.3] * classes, voters)
    votes, shares = (
        np.bincount(predictions.argmax(axis=1), minlength=classes),
        majority_vote(predictions),
    )
    assert votes[shares.argmax()] == votes.max()
    assert shares.sum() == pytest.approx(1)


def test_bagged_members_learn_from_their_own_resamples_and_all_vote(monkeypatch):
    seen, fit = [], CnnLstmModel.fit

    def watched_fit(self, train, validation):
        seen.append(tuple(train.ids))
        fit(self, train, validation)

    monkeypatch.setattr(CnnLstmModel, "fit", watched_fit)
    trial, progress = Trial(installed().models["cnn_lstm_mfcc"], members=3), []
    model = trial.new_model()
    model.context.progress = lambda *steps: progress.append(steps)
    trial.fit(model)

    train = trial.examples(range(18)).ids
    assert len(set(seen)) == 3
    assert all(len(ids) == len(train) and set(ids) < set(train) for ids in seen)
    assert [epoch["member"] for epoch in model.context.curve] == [0, 1, 2]
    assert progress[-1][0] == progress[-1][1]
    assert model.context.device_used == "cpu"
    predictions = np.array([member.predict(trial.test)[0] for member in model.members])
    assert model.predict(trial.test)[0] == pytest.approx(majority_vote(predictions))


def test_every_part_of_a_bagged_member_trains():
    member = installed().models["cnn_lstm_mfcc"].replace(implementation=CnnLstmModel)
    trains_every_part(Trial(member))
