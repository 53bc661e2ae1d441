import huggingface_hub
import pytest
import torch
from huggingface_hub.errors import GatedRepoError

from harness import UnavailableError
from harness.registry import installed
from harness.runner.parameters import pin
from harness.testing import Trial
from harness.testing.checks import ignores_batch_mates, repeats_itself
from harness_plugins.models.text.text_transformers.model import halves, pauses_as_stops

MODELS = installed().models


def test_a_text_is_halved_by_its_words():
    assert halves("a b  c\nd e") == ("a b c", "d e")
    assert halves("a") == ("a", "")


def test_pauses_and_the_ends_of_utterances_become_full_stops():
    spoken = "uh (.) he's (1.5) up , there ... (...) two-legged stool (1:02.5) ?"
    assert pauses_as_stops(spoken) == "uh . he's . up there . . two-legged stool . ."


@pytest.mark.parametrize(("name", "first_lr"), [("bert", 1e-4), ("bert_coattention", 1e-3)])
def test_the_new_layers_learn_first_and_then_the_encoder_too(name, first_lr):
    trial = Trial(MODELS[name])
    model = trial.new_model()
    encoder_has_gradients = []
    model.context.progress = lambda *_: encoder_has_gradients.append(
        any(weight.grad is not None for weight in model.network.encoder.parameters())
    )
    trial.fit(model)
    assert encoder_has_gradients == [False, False, True, True]
    assert [epoch["lr"] for epoch in model.context.curve] == [first_lr, 1e-5]
    assert [stage.patience for stage in model.params.stages] == [9, 3]


@pytest.mark.parametrize("name", ["xlnet", "mentalbert", "convbert_coattention"])
def test_the_frozen_form_that_the_cpu_profile_uses(name):
    trial = Trial(MODELS[name], **MODELS[name].profiles["cpu"])
    ignores_batch_mates(trial)
    repeats_itself(trial)
    assert list(trial.fitted.network.encoder.parameters()) == []


@pytest.mark.parametrize("name", ["mtl_bert", "mtl_bert_de"])
def test_the_severity_weighs_a_tenth_whichever_output_is_scored(name):
    diagnosis, severity = (MODELS[name].resolve(task) for task in ("adress", "adress_severity"))
    assert (diagnosis.auxiliary, diagnosis.balanced) == ({"severity": 0.1}, ("severity",))
    assert (severity.auxiliary, severity.balanced) == ({"diagnosis": 0.9}, ("main",))
    assert MODELS[name].incompatibility(installed().tasks["adress_severity"]) is None


def test_each_task_has_its_own_encoder_above_a_frozen_one():
    network = Trial(MODELS["mtl_bert_de"]).fitted.network
    outputs = network(torch.randn(1, 5, 32), torch.ones(1, 5, dtype=torch.bool))
    assert {task: output.shape[1] for task, output in outputs.items()} == {"main": 2, "severity": 4}
    assert not {*network.encoders["main"].parameters()} & {
        *network.encoders["severity"].parameters()
    }
    assert list(network.shared.parameters()) == []


@pytest.mark.parametrize("name", ["mentalbert", "mmentalbert_lda"])
@pytest.mark.parametrize("profile", ["paper", "cpu"])
def test_gated_mentalbert_says_how_to_get_it(monkeypatch, name, profile):
    def refuse(*_, **__):
        raise GatedRepoError.__new__(GatedRepoError)

    for request in "get_hf_file_metadata", "hf_hub_download":
        monkeypatch.setattr(huggingface_hub, request, refuse)
    advice = "accept its terms at https://huggingface.co/mental/mental-bert-base-uncased and run"
    with pytest.raises(UnavailableError, match=f"{advice} `hf auth login`"):
        pin(MODELS[name].resolve(profile=profile))


def test_bert_cls_has_chapter_8s_recipe_on_adresso_and_chapter_4s_on_posts():
    def recipe(task):
        p = MODELS["bert_cls"].resolve(task)
        return p.lr, p.group_lr["pretrained"], p.batch_size, p.epochs, p.patience, p.schedule_epochs

    assert recipe("adresso") == (1e-4, 1e-5, 4, 100, 8, 4)
    assert recipe("depression_mixed") == (1e-3, 2e-5, 8, 30, None, 5)
    assert recipe("depression_severity") == (1e-3, 2e-5, 8, 100, 7, 5)
