import pytest

from harness_plugins.models.text.tfidf.characters import gunning_fog, readability, suffixes


def test_gunning_fog_by_hand():
    # 8 words in 2 sentences; "umbrella" and "città" have 3 and 2 syllables.
    assert gunning_fog("The umbrella fell... It is in a città!") == pytest.approx(0.4 * (4 + 12.5))


def test_unique_words_ignore_case_and_an_empty_text_scores_nothing():
    assert readability(["The cat, the CAT", "..."]).tolist() == [[1.6, 2], [0, 0]]


def test_suffixes_are_of_longer_words():
    assert suffixes("She is Washing dishes.") == ["ing", "hes"]
