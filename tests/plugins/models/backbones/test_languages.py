import numpy as np
import pytest

from harness import Corpus
from harness.registry import built_in
from harness.testing import Trial
from harness.testing.checks import ignores_batch_mates
from harness_plugins.models.backbones.languages import MULTILINGUAL
from harness_plugins.models.backbones.text_params import BERT, SMALL_BERT

MODELS, TASKS = built_in().models, built_in().tasks
FOREIGN = [task for task in TASKS if task.corpus.language not in ("en", None)]


def new_task(language):
    corpus = Corpus(name="mine", title="", access="own", language=language)
    return TASKS["adress"].replace(name="mine", corpus=corpus)


@pytest.mark.parametrize(
    ("language", "like"), [("de", "usoms_valence"), ("en", "adress"), (None, "bonn")]
)
def test_a_new_task_gets_what_a_built_in_one_in_its_language_gets(language, like):
    for spec in MODELS:
        values = spec.resolve(like, "cpu").model_dump()
        assert spec.resolve(new_task(language), "cpu").model_dump() == values, spec.name
        assert spec.resolve("mine", "cpu", language=language).model_dump() == values, spec.name


def test_any_other_language_gets_the_multilingual_encoder_unless_a_preset_names_one():
    probe, french = MODELS["text_probe"], new_task("fr")
    assert probe.params_for(french).encoder == MULTILINGUAL
    assert MODELS["stacked"].params_for(french).text_probe.encoder == MULTILINGUAL
    assert probe.preset("mine", "", encoder=BERT).params_for(french).encoder == BERT


@pytest.mark.parametrize("task", FOREIGN, ids=lambda task: task.name)
def test_the_small_english_bert_reads_no_other_language(task):
    for spec in (spec for spec in MODELS if not spec.incompatibility(task)):
        # A second encoder reads vectors, and no words.
        values = spec.resolve(task.name, "cpu").model_dump_json(exclude={"second_encoder"})
        assert SMALL_BERT.location not in values, spec.name


def test_only_the_cpu_profile_changes_and_the_user_has_the_last_word():
    def encoder(*args):
        params = MODELS["bert_vit_gmu"].resolve(*args)
        return params.text_encoder, params.freeze_text_encoder

    assert encoder("emodb", "cpu") == (MULTILINGUAL, True)
    assert encoder("adress", "cpu") == (SMALL_BERT, False)
    assert encoder("emodb", "paper") == (BERT, False)
    assert encoder("emodb", "cpu", {"text_encoder": BERT}) == (BERT, True)


@pytest.mark.parametrize(
    "name",
    ["xattn_gmu", "bert_vit_gmu", "bert_vit_crossmodal", "ot_no_gate", "darts_bert_concat"],
)
def test_a_network_of_speech_and_text_takes_a_frozen_text_encoder(name):
    trial = Trial(MODELS[name], text_encoder="random:xlnet", freeze_text_encoder=True)
    ignores_batch_mates(trial)
    assert list(trial.fitted.network.bert.parameters()) == []


def test_a_frozen_xlnet_gives_its_last_vector_where_only_cls_is_read():
    def rows(name):
        trial = Trial(MODELS[name], text_encoder="random:xlnet", freeze_text_encoder=True)
        return trial.new_model().encode(trial.test)["tokens"].rows

    for cls, words in zip(rows("bert_vit_gmu"), rows("bert_vit_crossmodal"), strict=True):
        np.testing.assert_array_equal(cls, words[-1:])
