"""Texts coloured by part of speech."""

import html
import re

import numpy as np
import pytest
from manifests import posts, write_csv

from harness.analysis.correlations import Correlation
from harness.analysis.examples import COOL, WARM, choose_examples, highlights
from harness.analysis.tagger import Token
from harness.analysis.texts import Texts
from harness.cli import main
from toys import STATE


class WholeTexts:
    def tag(self, texts):
        return [[Token(text, "X", "")] for text in texts]


def test_each_class_gets_texts_of_its_own_by_different_authors():
    authors = np.array([0] * 40 + [1, 2, 3, 3, 3, 4])
    labels = (authors > 2).astype(int)
    texts = Texts([f"{author} {n}" for n, author in enumerate(authors)], STATE, labels, authors)

    examples = choose_examples(texts, WholeTexts(), 3)
    found = sorted((example.tokens[0].text[0], example.label) for example in examples)
    assert found == [("0", "well"), ("1", "well"), ("2", "well"), ("3", "ill"), ("4", "ill")]
    assert examples == choose_examples(texts, WholeTexts(), 3)
    assert len(choose_examples(texts, WholeTexts(), 1)) == 2


def test_the_strongest_significant_tags_of_each_sign_get_a_colour():
    strengths = {"A": 0.1, "B": 0.2, "C": 0.3, "D": 0.4, "E": 0.5, "F": -0.2, "chance": -0.9}
    rows = [
        Correlation("ill", "well", tag, r, 0, 0, 0, 0, 0, significant=tag != "chance")
        for tag, r in strengths.items()
    ]
    colours = {tag: each.colour for tag, each in highlights(rows).items()}
    assert colours == dict(zip("EDCB", WARM, strict=True)) | {"F": COOL[0]}


@pytest.mark.slow  # importing spaCy takes seconds
def test_the_page_colours_the_words_and_keeps_the_text_as_text(tmp_path):
    nlp = pytest.importorskip("spacy").blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    for pattern, tag in [({}, "NN"), ({"LOWER": "oh"}, "UH"), ({"LOWER": "drying"}, "VBG")]:
        ruler.add([[pattern]], {"TAG": tag})
    nlp.to_disk(tmp_path / "tagger")
    rows = posts(
        48,
        label=lambda n: "<b>ill" if n // 2 % 2 else "well",
        text=lambda n: (
            f"{'Oh' if n // 2 % 2 else 'drying'}, <script>{n}</script> & {'x ' * (n % 2)}y"
        ),
    )
    words = [
        *("analyze", "--manifest", write_csv(tmp_path / "posts.csv", rows), "--positive", "<b>ill"),
        *("--only", "tags", "--tagger", tmp_path / "tagger", "--out", tmp_path / "out"),
    ]
    assert main([*map(str, words), "--examples", "2"]) == 0
    page = (tmp_path / "out/examples.html").read_text(encoding="utf-8")

    assert not re.search("<script|<b>", page)
    shown = re.findall('<p class="text".*?</p>', page, re.DOTALL)
    plain = {html.unescape(re.sub("<.*?>", "", text)) for text in shown}
    assert len(plain) == 4
    assert plain <= {row["text"] for row in rows}
    coloured = set(re.findall('<mark title="(.*?)" style="background: (.*?)">(.*?)<', page))
    assert coloured == {("UH", WARM[0], "Oh"), ("VBG", COOL[0], "drying")}

    assert main(list(map(str, words))) == 0
    assert not (tmp_path / "out/examples.html").exists()
