import pytest

from harness import UnavailableError
from harness.registry import installed

MODELS = installed().models
VOTE = MODELS["late_fusion_vote"]


def test_three_text_and_three_speech_baselines_vote():
    members = [MODELS[name] for name in VOTE.resolve().members]
    assert sorted(spec.inputs for spec in members) == [("audio",)] * 3 + [("text",)] * 3


@pytest.mark.parametrize("profile", ["paper", "cpu", "smoke"])
def test_each_member_has_its_presets_parameters(profile):
    for task in installed().tasks:
        for name, (_, params) in VOTE.resolve(task.name, profile).active.items():
            assert params == MODELS[name].resolve(task.name, profile)


def test_missing_word_vectors_name_the_setting_that_supplies_them():
    with pytest.raises(UnavailableError, match=r"--set bilstm_attention\.word_vectors="):
        VOTE.resolve().check_available()
