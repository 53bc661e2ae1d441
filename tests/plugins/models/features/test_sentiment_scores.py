"""The look-up, against Verkholyak 2021: tables 4.4, 4.5 and 4.7, and appendix A.

The scores are those of SentiWordNet 3.0 (Baccianella, Esuli and Sebastiani 2010, CC BY-SA) and
SentiWS (Remus, Quasthoff and Heyer 2010).
"""

import sys

import pytest

from harness import BenchError, UnavailableError
from harness_plugins.models.features.sentiment_files import read_sentiwordnet, read_sentiws
from harness_plugins.models.features.sentiment_scores import sentiwordnet_scores, sentiws_scores
from harness_plugins.models.features.sentiment_statistics import (
    STATISTICS,
    sentiwordnet_statistics,
    sentiws_statistics,
)
from harness_plugins.models.features.tagging import (
    Token,
    english_tagger,
    plain_tokens,
    tagged_tokens,
)

# The words of a synset, their part of speech, and the (positive, negative) scores of each sense.
SENSES = [
    ("wild fantastic", "a", [(0.375, 0.375)]),
    ("wonderfully", "r", [(0.5, 0.125)]),
    ("surprise", "n", [(0, 0.125), (0, 0.25), (0.375, 0.25)]),
    ("surprise", "v", [(0.125, 0), (0, 0), (0, 0)]),
    # Every sense of a few of the appendix's words.
    ("changed", "a", [(0.375, 0), (0.25, 0), (0, 0)]),
    ("happy", "a", [(0.125, 0), (0.75, 0), (0.875, 0), (0.5, 0)]),
    ("horror", "n", [(0, 0.5), (0.125, 0.625), (0.375, 0.25)]),
    ("really", "r", [(0.25, 0.25), (0.625, 0), (0.5, 0), (0.375, 0)]),
    ("know", "n", [(0.625, 0)]),
    ("know", "v", [(0, 0)] * 5 + [(0.125, 0), (0.25, 0)] * 2 + [(0.375, 0.25), (0.375, 0.125)]),
]
SENTIWORDNET = "\n".join(
    [
        "# SentiWordNet\n#\n# POS\tID\tPosScore\tNegScore\tSynsetTerms\tGloss",
        *(
            f'{pos}\t00000001\t{p}\t{n}\t{"#1 ".join(words.split())}#1\t"a gloss; "unpaired"'
            for words, pos, senses in SENSES
            for p, n in senses
        ),
        "\t\t\t\t#\t\n",  # as the real file ends
    ]
)
POSITIVE = (
    "Lob|NN\t0.7246\tLoben,Lobs,Lobes,Lobe\n"
    "gelungen|ADJX\t1.0\tgelungner\n"
    "miteinander|ADV\t0.3697\t\n"
)
NEGATIVE = (
    "Gefahr|NN\t-1.0\tGefahren\n"
    "schädlich|ADJX\t-0.9269\tschädlicher,schädlichste\n"
    "rückwärts|ADV\t-0.3496\n"
)

ROW_A = {"part_of_speech": False, "lemmas": "never", "negation": False}
ROW_B = {"part_of_speech": True, "lemmas": "always", "negation": True}
WORDS = "I changed. I was so happy. The horror really came. I didn't know."


def write(folder, text, name="lexicon.txt", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.fixture
def english(tmp_path):
    return read_sentiwordnet(write(tmp_path, SENTIWORDNET))


@pytest.fixture
def german(tmp_path):
    write(tmp_path, POSITIVE, "SentiWS_v2.0_Positive.txt")
    write(tmp_path, NEGATIVE, "SentiWS_v2.0_Negative.txt")
    write(tmp_path, "Its licence.", "SentiWS.txt")
    return read_sentiws(tmp_path)


def as_printed(scores):
    """The appendix cuts its figures off after four decimals: it does not round them."""
    return [[int(score * 10_000) / 10_000 for score in side] for side in scores]


def test_row_a_of_the_worked_example(english):
    assert as_printed(sentiwordnet_scores(plain_tokens(WORDS), english, **ROW_A)) == [
        [0.2083, 0.5625, 0.1666, 0.4375, 0.1770],  # changed, happy, horror, really, know
        [0.4583, 0.0625, 0.0312],  # horror, really, know
    ]


def tagged_as_in_the_appendix(text):
    tags = {"changed": "v", "happy": "a", "horror": "n", "really": "r", "know": "v"}
    return [Token(t.word, tags.get(t.word, ""), t.word) for t in plain_tokens(text)]


def tagged_by_spacy(text):
    pytest.importorskip("en_core_web_sm")
    return tagged_tokens([text])[0]


@pytest.mark.parametrize("tagged", [tagged_as_in_the_appendix, tagged_by_spacy])
def test_row_b_of_the_worked_example(english, tagged):
    assert as_printed(sentiwordnet_scores(tagged(WORDS), english, **ROW_B)) == [
        [0.5625, 0.1666, 0.4375, -0.1363],  # happy, horror, really, not know
        [0.4583, 0.0625, -0.0340],  # horror, really, not know
    ]


def test_the_tagger_gives_classes_and_lemmas():
    assert tagged_by_spacy("She knew horrors.") == [
        ("she", "", "she"),
        ("knew", "v", "know"),
        ("horrors", "n", "horror"),
        (".", "", "."),
    ]
    assert tagged_by_spacy("…") == []


def test_a_missing_tagger_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "en_core_web_sm", None)
    with pytest.raises(UnavailableError, match="spacy download en_core_web_sm"):
        english_tagger.__wrapped__()


def test_the_senses_of_table_4_5_are_averaged(english):
    assert english["surprise", "n"] == (0.375 / 3, 0.625 / 3)
    assert english["surprise", "v"] == (0.125 / 3, 0)
    assert english["surprise", ""] == (0.5 / 6, 0.625 / 6)
    assert english["wild", "a"] == english["fantastic", "a"] == (0.375, 0.375)


@pytest.mark.parametrize(
    ("lemmas", "positive"),
    [("never", [0.375]), ("partial", [0.375, 0.125]), ("always", [0.5625, 0.125])],
)
def test_a_partial_lemma_is_only_for_a_word_that_is_missing(english, lemmas, positive):
    tokens = [Token("wild", "a", "happy"), Token("surprises", "n", "surprise")]
    assert sentiwordnet_scores(tokens, english, **ROW_B | {"lemmas": lemmas})[0] == positive


def test_a_word_of_another_class_is_not_looked_up(english):
    assert sentiwordnet_scores([Token("wild", "", "wild")], english, **ROW_B) == ([], [])


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("NEVER wild", -1),
        ("isn’t wild", -1),
        ("not so wild", 1),
        ("No. Wild!", 1),
        ("knot wild", 1),
    ],
)
def test_a_negation_turns_the_next_word_of_its_sentence(english, text, sign):
    scores = sentiwordnet_scores(plain_tokens(text), english, **ROW_A | {"negation": True})
    assert scores == ([sign * 0.375], [sign * 0.375])


def test_the_twelve_statistics(english):
    scores = sentiwordnet_scores(plain_tokens("wonderfully wild, happy"), english, **ROW_A)
    found = dict(zip(STATISTICS["sentiwordnet"], sentiwordnet_statistics(*scores), strict=True))
    assert found == {
        **{"min_pos": 0.375, "max_pos": 0.5625, "range_pos": 0.1875},
        **{"mean_pos": 1.4375 / 3, "sum_pos": 1.4375, "num_pos": 3},
        **{"min_neg": 0.125, "max_neg": 0.375, "range_neg": 0.25},
        **{"mean_neg": 0.25, "sum_neg": 0.5, "num_neg": 2},
    }


def test_the_seven_statistics_of_table_4_7(german):
    tokens = plain_tokens("Des Lobes voll, keine Gefahren, aber SCHÄDLICHER.")
    assert sentiws_scores(tokens, german, negation=False) == [0.7246, -1, -0.9269]
    scores = sentiws_scores(tokens, german, negation=True)
    found = dict(zip(STATISTICS["sentiws"], sentiws_statistics(scores), strict=True))
    expected = {"min": -0.9269, "max": 1, "range": 1.9269, "mean": 0.2659, "sum": 0.7977}
    expected |= {"num_pos": 2, "num_neg": 1}
    assert found == pytest.approx({f"{name}_sentiws": value for name, value in expected.items()})


def test_a_text_without_scores_has_zeros():
    assert sentiwordnet_statistics([], []) + sentiws_statistics([]) == [0] * 19


def test_a_base_form_outranks_an_inflection(tmp_path):
    lexicon = read_sentiws(write(tmp_path, "a|NN\t0.5\tb,c\nb|VVINF\t-0.25\tc,c\n"))
    assert lexicon == {"a": 0.5, "b": -0.25, "c": 0.125}


def test_files_as_windows_saves_them(tmp_path, english, german):
    def saved(text):
        text = f"A title\n\n{text}".replace("0.", "0,").replace("\n", "\r\n")
        return write(tmp_path, text, "saved.txt", "cp1252")

    assert read_sentiwordnet(saved(SENTIWORDNET)) == english
    assert read_sentiws(saved(POSITIVE + NEGATIVE)) == german


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_sentiwordnet, "", "has no synset"),
        (read_sentiwordnet, POSITIVE, "no synset in line 1"),
        (read_sentiwordnet, "a\t1\t0\t0\tx#1\na\t2\t1.25\t0\ty#1", "no synset in line 2"),
        (read_sentiws, POSITIVE, "no negative word"),
        (read_sentiws, SENTIWORDNET.replace('"', ""), "no positive word"),
        (read_sentiws, f"{POSITIVE}{NEGATIVE}gut|ADJX\t37\n", "37 is no score"),
        (read_sentiws, f"{POSITIVE}{NEGATIVE}gut\t0.5\n", "expected word"),
    ],
)
def test_a_wrong_file_is_refused(tmp_path, read, text, message):
    with pytest.raises(BenchError, match=message):
        read(write(tmp_path, text))


def test_a_folder_with_half_of_sentiws_is_refused(tmp_path):
    write(tmp_path, POSITIVE, "SentiWS_v2.0_Positive.txt")
    with pytest.raises(BenchError, match=r"SentiWS_v2\.0_Negative\.txt, but has 0"):
        read_sentiws(tmp_path)
