from hypothesis import given
from hypothesis import strategies as st

from harness_plugins.models.features.sentences import LONGEST, sentences_of


def test_sentences_end_at_their_marks_and_at_paragraphs():
    text = "It cost 1.5\nmillion.  Why?! A title\n\nThe end"
    assert sentences_of(text) == ["It cost 1.5 million.", "Why?!", "A title", "The end"]


@given(st.lists(st.sampled_from(["word " * 50, "x" * 450, ". ", "\n\n", "ü-"]), max_size=8))
def test_pieces_are_short_and_nothing_is_lost(parts):
    pieces = sentences_of("".join(parts))
    assert all(0 < len(piece) <= LONGEST for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join("".join(parts).split())
