# ruff: noqa: RUF001

import pytest

from harness import split_sentences, split_words, word_spans


@pytest.mark.parametrize(
    "words",
    [
        "किताब पढ़ना नहीं",
        "தூக்கம் வரவில்லை",
        "ভালো নেই",
        "لَا أَنَامُ",
        "שָׁלוֹם עוֹלָם",
        "نمی\u200cتوانم بخوابم",
        "Я пло\u0301хо сплю",
        "잠을 못 자요",
        "can't l’acqua x² a_1",
    ],
)
def test_marks_and_joiners_stay_in_their_word(words):
    assert split_words(f"«{words.replace(' ', ', ')}»!") == words.split()


@pytest.mark.parametrize(
    "words", ["我 用 iPhone 睡", "コ ー ヒ ー を 飲 む", "ไ ม่ ดี", "ບໍ່ ດີ", "ខ្ ញុំ", "မ ကော င်း"]
)
def test_without_spaces_each_character_is_a_word(words):
    text = words.replace(" ", "")
    assert split_words(text) == [text[a:b] for a, b in word_spans(text)] == words.split()


def test_what_belongs_to_an_emoji_or_to_nothing_is_no_word():
    assert split_words("I\ufe0f ❤\ufe0f \u0301 👩\u200d👧 'so' well-being") == [
        "I",
        "so",
        "well",
        "being",
    ]


@pytest.mark.parametrize(
    "sentences",
    [
        "घर चलो।| रात है॥",
        "“好。”|你呢？|好!|行",
        "لماذا؟| نعم.",
        "Τι;| Ναι.",
        "So; it is 2.5...| Yes",
    ],
)
def test_sentences(sentences):
    expected = [sentence.strip() for sentence in sentences.split("|")]
    assert split_sentences(sentences.replace("|", "")) == expected
