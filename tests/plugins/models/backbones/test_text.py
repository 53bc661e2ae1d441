from contextlib import nullcontext

import numpy as np
import pytest
import torch
from transformers import AutoModel, BertConfig, BertTokenizer

from harness import BenchError, Checkpoint
from harness.models.training.batches import collate
from harness.registry import built_in
from harness.testing import Trial
from harness_plugins.models.backbones.frozen_text import text_vectors, word_vectors
from harness_plugins.models.backbones.text import (
    SecondEncoder,
    TextEncoder,
    check_vocabulary,
    text_config,
    tokenize,
)

TYPES = ["bert", "roberta", "xlm-roberta", "distilbert", "albert", "convbert", "xlnet"]
TEXTS = ["the boy is on the stool and the stool is about to tip over", "water runs", ""]
BERT = Checkpoint("random:bert")


@pytest.fixture(params=TYPES)
def checkpoint(request):
    torch.manual_seed(0)
    return Checkpoint(f"random:{request.param}")


def batch(texts, checkpoint, max_length=512):
    columns = {"tokens": tokenize(texts, checkpoint, max_length)}
    return tuple(collate(columns, np.arange(len(texts)), "cpu").values())


def test_padding_changes_no_word_vector_and_no_summary(checkpoint):
    encoder = TextEncoder(checkpoint).eval()
    for parameter in encoder.parameters():  # large enough for a leak to show
        torch.nn.init.normal_(parameter, std=0.3)
    tokens, mask = batch(TEXTS, checkpoint)
    words = encoder(tokens, mask)
    for row, text in enumerate(TEXTS):
        [alone] = encoder(*batch([text], checkpoint))
        torch.testing.assert_close(words[row, mask[row]], alone)
        position = -1 if checkpoint.name == "xlnet" else 0
        torch.testing.assert_close(encoder.summary(words, mask)[row], alone[position])


@pytest.mark.parametrize("kind", [*TYPES, "camembert"])
def test_summarising_gives_the_summary_and_its_gradients(kind):
    checkpoint = Checkpoint(f"random:{kind}")
    encoder = TextEncoder(checkpoint).eval().double()
    weights = [weight for weight in encoder.parameters() if weight.requires_grad]
    for weight in weights:
        torch.nn.init.normal_(weight, std=0.3)
    tokens, mask = batch(TEXTS, checkpoint)
    short, words = encoder.summarise(tokens, mask), encoder(tokens, mask)
    summaries = short, encoder.summary(words, mask)

    assert words.shape[:2] == tokens.shape
    torch.testing.assert_close(*summaries)
    torch.testing.assert_close(*(torch.autograd.grad(x.square().sum(), weights) for x in summaries))


def test_two_stacked_encoders_use_every_trainable_weight(checkpoint):
    first = TextEncoder(checkpoint)
    second = SecondEncoder(checkpoint, first.width)
    tokens, mask = batch(TEXTS, checkpoint)
    second(first(tokens, mask), mask).sum().backward()
    weights = [*first.named_parameters(), *second.named_parameters()]
    assert [name for name, w in weights if w.requires_grad != (w.grad is not None)] == []


def test_the_longest_text_fits(checkpoint):
    tokens, mask = batch(["word " * 600], checkpoint)
    assert TextEncoder(checkpoint)(tokens, mask).shape == (1, 512, 32)


@pytest.mark.parametrize("name", ["bert", "roberta"])
def test_a_length_that_the_encoder_cannot_read_is_refused(name):
    with pytest.raises(BenchError, match="set max_length=512"):
        tokenize(TEXTS, Checkpoint(f"random:{name}"), 513)


def test_a_frozen_encoder_neither_learns_nor_drops_out():
    encoder = torch.nn.Sequential(TextEncoder(BERT, frozen=True)).train()[0]
    words = encoder(*batch(TEXTS, BERT))
    assert not words.requires_grad
    assert torch.equal(words, encoder(*batch(TEXTS, BERT)))


@pytest.fixture
def folder(tmp_path):
    AutoModel.from_config(text_config(BERT)).save_pretrained(tmp_path)
    return tmp_path


def test_kept_vectors_are_those_of_the_saved_model(folder):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "water", "runs", *map(str, range(994))]
    BertTokenizer({word: number for number, word in enumerate(words)}).save_pretrained(folder)
    [expected] = AutoModel.from_pretrained(folder)(torch.tensor([[2, 4, 5, 3]]))[0].detach().numpy()
    arguments = (["Water runs"], Checkpoint(str(folder)).pinned(), 512, "cpu")
    np.testing.assert_allclose(word_vectors(*arguments).rows[0], expected, atol=1e-5)
    np.testing.assert_allclose(text_vectors(*arguments, "mean")[0], expected.mean(0), atol=1e-5)
    np.testing.assert_allclose(text_vectors(*arguments, "summary")[0], expected[0], atol=1e-5)


@pytest.mark.parametrize(
    ("texts", "refused"),
    [
        (["我今天很难过", "water 睡不着"], True),
        (["वह घर", "वह दूध"], True),  # it knows three of the four words
        (["water runs 😢", "runs😢 ’", "", "café"], False),
        (["water runs"] * 19 + ["我今天很难过" * 100], False),
    ],
)
def test_texts_in_a_script_that_the_tokenizer_lacks_are_refused(folder, texts, refused):
    words = ["[PAD]", "[UNK]", "water", "runs", "cafe", "वह", "घर", *map(str, range(990))]
    BertTokenizer({word: number for number, word in enumerate(words)}).save_pretrained(folder)
    checkpoint = Checkpoint(str(folder))

    with pytest.raises(BenchError, match="--language") if refused else nullcontext():
        check_vocabulary(texts, checkpoint)
    check_vocabulary(texts, BERT)
    assert len(tokenize(texts, checkpoint, 16).rows) == len(texts)  # a saved model still predicts


@pytest.mark.parametrize(
    "name",
    ["bert_cls", "mbert_nrc", "bert_vit_gmu", "darts_bert_block", "text_probe", "roberta_probe"],
)
def test_each_kind_of_model_checks_its_training_texts(folder, name):
    BertTokenizer(
        {word: n for n, word in enumerate(["[UNK]", *map(str, range(999))])}
    ).save_pretrained(folder)
    spec = built_in().models[name]
    key = "encoder" if name.endswith("probe") else "text_encoder"
    trial = Trial(spec, **{key: str(folder)})
    train = trial.examples(range(6))
    train.columns["text"][:] = ["我今天很难过"] * 6

    with pytest.raises(BenchError, match="--language"):
        trial.new_model().fit(train, train)


def test_a_folder_without_its_tokenizer_is_refused(folder):
    with pytest.raises(BenchError, match="lacks its vocabulary"):
        tokenize(TEXTS, Checkpoint(str(folder)), 512)


def test_a_folder_without_all_its_weights_is_refused(folder):
    config = folder / "config.json"
    config.write_text(config.read_text().replace('layers": 1', 'layers": 2'))
    with pytest.raises(BenchError, match="lacks 16 of its weights"):
        TextEncoder(Checkpoint(str(folder)))


def test_the_checkpoint_decides_whether_case_is_kept(tmp_path):
    """Bio_ClinicalBERT has a cased vocab.txt, and no tokenizer_config.json to say so."""
    bare, cased = tmp_path / "bare", tmp_path / "cased"
    for folder in (bare, cased):
        BertConfig(vocab_size=7).save_pretrained(folder)
    (bare / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nboy\nBoy\n")
    BertTokenizer.from_pretrained(bare, do_lower_case=False).save_pretrained(cased)

    found = [tokenize(["Boy"], Checkpoint(str(folder)), 8).rows[0][1] for folder in (bare, cased)]
    assert found == [5, 6]
