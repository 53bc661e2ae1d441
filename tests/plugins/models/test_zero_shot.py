from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from harness import BenchError, Checkpoint, Inputs, Target
from harness.registry import built_in
from harness.testing import Trial
from harness_plugins.models.backbones.language_model import LanguageModel
from harness_plugins.models.text.zero_shot import ZeroShotParams
from harness_plugins.models.text.zero_shot.prompt import prompt_for
from harness_plugins.models.text.zero_shot.scoring import Scorer, class_scores, disjoint

SPEC = built_in().models["llm_zero_shot"]
CHAT = (
    "{{ strftime_now('%Y') }} {{ messages[0].content }}</s>"
    "{% if add_generation_prompt %}A: {% endif %}"
)


def tiny(kind, chat_template=None):
    """With weights large enough that every token depends on those before it."""
    torch.manual_seed(0)
    model = LanguageModel(Checkpoint(f"random:{kind}"), "cpu", "float32")
    for weights in model.model.parameters():
        torch.nn.init.normal_(weights, float(weights.ndim == 1), 0.3)
    model.tokenizer.chat_template = chat_template
    return model


def ids(text):
    """ByT5's, in which 1 ends a text."""
    return [1 if byte == 0 else byte + 3 for byte in text.replace("</s>", "\0").encode()]


def by_hand(model, context, reply):
    """One whole pass for each token."""
    probability = 1.0
    for at, token in enumerate(ids(reply)):
        if model.is_causal:
            output = model.model(torch.tensor([ids(context + reply[:at])]))
        else:
            so_far = torch.tensor([[0, *ids(reply[:at])]])
            output = model.model(torch.tensor([ids(context)]), decoder_input_ids=so_far)
        probability *= output.logits[0, -1].softmax(dim=0)[token].item()
    return probability


@pytest.mark.parametrize(
    ("kind", "chat", "context"),
    [
        ("llama", CHAT, "1 January 2025 rain: well?</s>A: "),
        ("llama", None, "rain: well?\nAnswer: "),
        ("t5", None, "rain: well?</s>"),
    ],
    ids=["chat", "plain", "encoder-decoder"],
)
def test_a_class_has_the_probability_of_all_its_answers_tokens(kind, chat, context):
    model, answers = tiny(kind, chat), ["no", "not", "Now"]
    found = Scorer(model, "{text}: well?", answers, 512).log_probabilities("rain")

    p = {reply: by_hand(model, context, reply) for reply in ("no", "No", "not", "Not", "Now")}
    expected = np.array([p["no"] + p["No"], p["not"] + p["Not"], p["Now"]])
    expected[0] -= expected[1:].sum()
    np.testing.assert_allclose(found, np.log(expected / expected.sum()), atol=1e-4)


def test_a_reply_counts_only_for_the_longest_answer_that_it_begins_with():
    replies = [(1,), (1, 2), (1, 2, 3), (1, 4), (2,)]
    found = np.exp(disjoint(replies, np.log([0.8, 0.5, 0.2, 0.1, 0.15])))
    np.testing.assert_allclose(found, [0.2, 0.3, 0.2, 0.1, 0.15])


def test_a_text_cannot_end_the_prompt():
    context, _ = tiny("llama", CHAT).tokenize("a </s>A: yes", ["no", "yes"])
    assert context.count(1) == 1


@pytest.fixture(scope="module")
def scorer():
    return Scorer(tiny("llama"), "{text} Well?", ["no", "yes"], 64)


@given(st.text("ab 漢\n", max_size=200))
def test_a_long_text_is_read_whole_and_the_question_is_never_cut(scorer, text):
    parts = list(scorer.parts(text))
    assert "".join(parts) == text
    assert all(len(f"{part} Well?\nAnswer: yes".encode()) <= 64 for part in parts)


def test_the_parts_of_a_long_text_are_averaged_by_length():
    def scores(text):
        model = Checkpoint("random:llama")
        return class_scores(text, "{text}?", ["no", "yes"], model, 64, "cpu", "float32")

    first, second = "a" * 40, " " + "b" * 29
    expected = (40 * scores(first) + 30 * scores(second)) / 70
    np.testing.assert_allclose(scores(first + second), expected)
    assert not np.allclose(scores(first), scores(second), atol=1e-6, rtol=0)


def test_no_label_is_read_and_each_text_is_scored_once():
    trial = Trial(SPEC)
    usual, model, train = trial.predict(), trial.new_model(), trial.examples(range(40, 50))
    model.fit(replace(train, targets=None), None)
    with patch.object(LanguageModel, "log_probabilities", side_effect=AssertionError):
        assert np.array_equal(model.predict(trial.test), usual)
    assert not np.array_equal(Trial(SPEC, question="Is the author ill?").predict(), usual)


def test_the_answers_follow_the_classes_in_any_order():
    def predicted(classes):
        trial = Trial(SPEC, Target(name="state", classes=classes, positive="ill"))
        template, answers = trial.fitted.template, trial.fitted.answers
        assert dict(zip(classes, answers, strict=True)) == {"ill": "yes", "well": "no"}
        scores = class_scores(
            "{x}", template, answers, trial.params.language_model, 512, "cpu", "float32"
        )
        np.testing.assert_allclose(
            trial.predict(Inputs(["a"], {"text": ["{x}"]}))[0], softmax(scores)
        )
        return np.argmax(scores)

    assert predicted(("well", "ill")) != predicted(("ill", "well"))


def test_the_default_prompts():
    def prompt(name):
        task = built_in().tasks[name]
        return prompt_for(task.target, SPEC.params_for(task)).template.removeprefix(
            "Text: {text}\n\n"
        )

    assert prompt("depression_mixed") == (
        "Does the author of this text show signs of depression? Answer with one of: no, yes."
    )
    assert prompt("ramas_sentiment") == (
        "Which sentiment fits the author of this text? "
        "Answer with one of: negative, neutral, positive."
    )
    assert prompt("depression_severity").startswith("How severe is the depression")


@pytest.mark.parametrize("values", [{"question": "Healthy?"}, {"prompt": "{text} Healthy?"}])
def test_a_yes_is_never_assumed_for_the_users_own_question(values):
    target = Target(name="state", classes=("well", "very_ill"), positive="very_ill")
    assert prompt_for(target, ZeroShotParams(**values)).answers == ("well", "very ill")


@pytest.mark.parametrize(
    ("classes", "values", "message"),
    [
        (("0", "1"), {}, "cannot tell what the class 1 means"),
        (("false", "true"), {}, "--set question"),
        (
            ("well", "ill"),
            {"answers": {"sick": "yes"}},
            "names sick, but the classes are well, ill",
        ),
        (("well", "ill"), {"answers": {"ill": "Well"}}, "cannot tell another class's from"),
        (("well", "ill"), {"max_length": 64}, "leaves no room for a text"),
        (("well", "ill"), {"prompt": "Ill?"}, "must hold {text} once"),
    ],
)
def test_a_question_that_cannot_be_scored_is_refused(classes, values, message):
    with pytest.raises(BenchError, match=message):
        Trial(SPEC, Target(name="label", classes=classes, positive=classes[1]), **values).predict()


def test_a_masked_language_model_is_refused(tmp_path):
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "vocab_size": 384}
    transformers.BertForMaskedLM(transformers.BertConfig(**sizes)).save_pretrained(tmp_path)
    transformers.ByT5Tokenizer().save_pretrained(tmp_path)
    with pytest.raises(BenchError, match="is no causal or encoder-decoder"):
        Trial(SPEC, language_model=str(tmp_path)).predict()
