"""Each method on a model whose right explanation is known."""

from html.parser import HTMLParser
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from manifests import posts, write_csv
from torch import nn

from harness import Signal
from harness.cli import main
from harness.explain.explanation import explain
from harness.explain.subject import Subject
from harness.settings import cache_dir


def subject(predict, network=None, **values):
    model = SimpleNamespace(**{"network": network} if network else {})
    return Subject(SimpleNamespace(predict=predict, model=model), values)


def test_lime_finds_a_linear_model_s_weights():
    def predict(inputs):
        return np.array([3.0 * ("Sad" in t.split()) - ("don't" in t) for t in inputs.text])

    found = explain(subject(predict, text="I don't feel Sad , Sad today"), samples=2000)
    assert found.lime == pytest.approx(
        {"i": 0, "don't": -1, "feel": 0, "sad": 3, "today": 0}, abs=0.03
    )


def test_modalities_and_bands_get_what_they_add():
    def predict(inputs):
        alpha = [np.abs(np.fft.rfft(signal.values[0]))[20] > 60 for signal in inputs.eeg]
        sad = np.array(["sad" in text for text in inputs.text])
        return 1.0 * sad + 5.0 * np.array(alpha) + 2.0 * sad * alpha

    seconds = np.arange(256) / 128
    eeg = Signal(np.sin(2 * np.pi * 10 * seconds) + np.sin(2 * np.pi * 20 * seconds), 128)
    found = explain(subject(predict, text="so sad", eeg=eeg), samples=50)
    assert found.modalities == pytest.approx({"text": 2, "eeg": 6})
    assert found.shares == pytest.approx({"text": 0.25, "eeg": 0.75})
    assert {band: e for band, e in found.bands["eeg"].items() if e} == {"alpha 8–13 Hz": 7}


class Sum(nn.Module):
    """Each letter is a token worth its code, and gets the attention of its place."""

    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding.from_pretrained(torch.arange(128.0)[:, None])

    def attention(self, tokens):
        return (torch.arange(tokens.shape[1], dtype=torch.float32)[None],)

    def forward(self, tokens):
        return self.embed(tokens).sum(dim=1)


def test_tokens_are_credited_to_their_words():
    network = Sum()

    def predict(inputs):
        rows = ([1, *text.replace(" ", "").encode()[:7], 2] for text in inputs.text)
        return np.array([network(tokens=torch.tensor([row])).item() for row in rows])

    found = explain(subject(predict, network, text="ab ab, x def gh"), samples=50)
    ab = ord("a") + ord("b")
    assert found.word_gradients == pytest.approx([ab, ab, ord("x"), ord("d"), 0])
    assert found.gradient_sums == pytest.approx([2 * ab + ord("x") + ord("d")] * 2)
    assert found.word_attention.tolist() == [1 + 2, 3 + 4, 6, 7, 0]


def test_altered_samples_stay_out_of_the_user_s_cache():
    caches, own = set(), cache_dir()
    explain(subject(lambda i: caches.add(cache_dir()) or np.ones(len(i)), text="a b"), samples=50)
    assert cache_dir() == own
    assert caches
    assert not any(folder.exists() for folder in caches)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def test_the_page_keeps_text_as_text_and_replaces_only_itself(tmp_path, capsys):
    rows = posts(label=lambda n: "<i>ill" if n // 2 % 2 else "well")
    manifest, model, page = write_csv(tmp_path / "a.csv", rows), tmp_path / "m", tmp_path / "a.html"
    assert main(["fit", f"--manifest={manifest}", "--model=tfidf_logreg", f"--out={model}"]) == 0
    text = '<script src="x">sad</script> & {{ 7 * 7 }}'
    call = ["explain", str(model), f"--text={text}", "--text=?!", "--samples=50"]
    assert main([*call, f"--out={page}"]) == main([*call, f"--out={page}"]) == 0

    found = Page(page)
    assert found.text.count(text) == 2  # as the heading, and in colour
    assert not found.tags & {"script", "i", "link"}
    assert not found.attributes & {"src", "href"}

    before = manifest.read_bytes()
    assert main([*call, f"--out={manifest}"]) == 2
    assert manifest.read_bytes() == before
    assert main([*call, f"--out={page}", *["--text=sad"] * 49]) == 2
    assert "50 samples at most" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "word"), [("आज दिन दान घर", "दान"), ("我很难过。", "难"), ("ไม่ดีเลย", "ดี")]
)
def test_lime_finds_a_word_in_any_script(text, word):
    def predict(inputs):
        return np.array([float(word in text) for text in inputs.text])

    weights = explain(subject(predict, text=text), samples=500).lime
    assert weights == pytest.approx(dict.fromkeys(weights, 0) | {word: 1}, abs=0.05)
