import numpy as np
import pytest
import torch

from harness import UnavailableError
from harness.models.training.batches import collate
from harness.registry import installed
from harness.testing import Trial

MODELS = installed().models


@pytest.mark.parametrize("ending", ["nrc", "liwc", "empath", "lda", "top2vec"])
def test_the_features_reach_the_output_in_proportion_to_beta(ending):
    trial = Trial(MODELS[f"mbert_{ending}"], beta=0.1)
    network = trial.fitted.network.double().eval()
    batch = collate(trial.fitted.encode(trial.test), np.arange(len(trial.test)), "cpu")
    words, mask, features = batch["text"].double(), batch["text_mask"], batch["features"].double()

    @torch.no_grad()
    def effect(beta):
        network.gate.beta = beta
        own, swapped = (network(words, mask, features=x) for x in (features, features.roll(1, 0)))
        return float((own - swapped).abs().max())

    assert effect(0.1) > 1e-4
    assert effect(1e-3) == pytest.approx(10 * effect(1e-4), rel=0.05)


def test_with_a_beta_of_zero_it_trains_and_ignores_the_features():
    trial = Trial(MODELS["mbert_nrc"], beta=0)
    batch = collate(trial.fitted.encode(trial.test), np.arange(len(trial.test)), "cpu")
    network, other = trial.fitted.network.eval(), torch.rand_like(batch["features"])
    assert torch.equal(network(**batch), network(**batch | {"features": other}))


def test_the_presets_have_the_thesis_s_settings():
    mixed, severity = (
        MODELS["mmentalbert_lda_ls"].resolve(f"depression_{task}") for task in ("mixed", "severity")
    )
    assert (mixed.beta, mixed.topics, mixed.feature_width) == (1e-4, 25, 128)
    assert (mixed.schedule, mixed.schedule_epochs, mixed.schedule_factor) == ("step", 5, 0.1)
    assert (mixed.epochs, mixed.patience, severity.patience) == (30, None, 7)
    assert (mixed.label_smoothing, MODELS["mbert_lda"].resolve().label_smoothing) == (0.001, 0)
    speech = [MODELS[f"mbert_{name}"].resolve() for name in ("egemaps", "vit", "egemaps_vit")]
    assert [params.beta for params in speech] == [0.01, 0.001, 0.01]
    assert {(p.lr, p.dropout, p.patience, p.feature_width) for p in speech} == {(1e-5, 0.4, 6, 256)}


@pytest.mark.parametrize("profile", ["paper", "cpu"])
def test_only_the_smoke_profile_does_without_liwc(profile):
    MODELS["mbert_liwc"].resolve(profile="smoke").check_available()
    with pytest.raises(UnavailableError, match="needs LIWC"):
        MODELS["mbert_liwc"].resolve(profile=profile).check_available()


@pytest.mark.parametrize(("name", "rate"), [("mbert_vit", 0.2), ("mbert_top2vec", 0)])
def test_only_chapter_7_drops_out_what_the_second_encoder_gives(name, rate):
    trial = Trial(MODELS[name])
    network, seen = trial.fitted.network.train(), []
    network.head.register_forward_pre_hook(lambda _, vectors: seen.extend(vectors))
    torch.manual_seed(0)
    network(**collate(trial.fitted.encode(trial.test), np.arange(len(trial.test)), "cpu"))
    assert float((seen[0] == 0).float().mean()) == pytest.approx(rate, abs=0.08)
