import numpy as np
import pytest
import torch

from harness import BenchError, Checkpoint, UnavailableError
from harness.registry import installed
from harness.testing import Trial, can_overfit
from harness.testing.checks import trains_every_part
from harness_plugins.models.text.word_embeddings import FastTextParams
from harness_plugins.models.text.word_embeddings.model import FastTextModel
from harness_plugins.models.text.word_embeddings.network import BiLstmAttention
from harness_plugins.models.text.word_embeddings.vectors import starting_vectors

MODELS = installed().models
BAGGING = MODELS["fasttext_bagging"]
MEMBER = BAGGING.replace(implementation=FastTextModel, params=FastTextParams, values={})


def vectors(tmp_path, content, terms):
    (tmp_path / "vectors.txt").write_bytes(content.encode())
    return starting_vectors(terms, Checkpoint(str(tmp_path / "vectors.txt")).pinned())


@pytest.mark.parametrize("start", ["", "\ufeff", "3 2\n"])
def test_words_start_from_the_file_and_other_terms_from_zero(tmp_path, start):
    content = f"{start}jar 1 -2.5\r\n\nboy 3 4 \nsink 5 6"
    found = vectors(tmp_path, content, ["boy", "3", "boy jar", "jar"])
    np.testing.assert_array_equal(found, [[3, 4], [0, 0], [0, 0], [1, -2.5]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("jar 1 2\nboy 3", "line 2 is not a word and 2 finite numbers"),
        ("jar 1 nan", "line 1 is not"),
        ("jar,1,2", "a vector for no word"),
    ],
)
def test_a_faulty_file_of_vectors_is_refused(tmp_path, content, message):
    with pytest.raises(BenchError, match=message):
        vectors(tmp_path, content, ["jar", "boy"])


def test_fasttext_reads_words_bigrams_and_trigrams():
    terms = Trial(MEMBER).new_model().terms("A boy, falling")
    assert terms == ["a", "boy", "falling", "a boy", "boy falling", "a boy falling"]


@pytest.mark.parametrize("check", [trains_every_part, can_overfit])
def test_one_fasttext_learns(check):
    check(Trial(MEMBER))


def test_each_of_21_members_of_each_seed_has_its_own_bootstrap_sample():
    trial = Trial(BAGGING, members=BAGGING.resolve().members)
    model, train = trial.new_model(), trial.examples(range(18))
    samples = []
    for model.context.seed in (0, 1):
        samples += [tuple(model.member_examples(train, m).ids) for m in model.make_members()]
    assert len(set(samples)) == 42
    assert all(len(set(ids)) < len(ids) == 18 for ids in samples)


@pytest.mark.parametrize(
    ("name", "setting"),
    [("fasttext_bagging", "member.word_vectors"), ("bilstm_attention", "word_vectors")],
)
def test_missing_glove_says_how_to_get_it(name, setting):
    with pytest.raises(UnavailableError, match=f"glove.6B.zip and add `--set {setting}="):
        MODELS[name].resolve().check_available()


def test_the_two_lstms_are_a_bidirectional_one_that_never_sees_padding():
    torch.manual_seed(0)
    network = BiLstmAttention(torch.randn(9, 4), units=3, dropout=0, outputs=2)
    both = torch.nn.LSTM(4, 3, bidirectional=True)
    backwards = {f"{name}_reverse": w for name, w in network.backwards.state_dict().items()}
    both.load_state_dict({**network.forwards.state_dict(), **backwards})
    terms = torch.tensor([[5, 2, 7, 0, 0]])
    states, _ = both(network.embed(terms[0, :3]))
    expected = network.output(network.score(states)[:, 0].softmax(dim=0) @ states)
    torch.testing.assert_close(network(terms, terms > 0)[0], expected)
