# ruff: noqa: RUF001 (CHAT's symbols are not look-alikes typed by mistake)

import re

import pytest

from harness.errors import BenchError
from harness.io.chat import Chat, read_chat
from harness.io.synthetic import SYNTHETIC_MARK
from harness.io.turns import Turn

# In the style of 2020, with a %mor tier that does not match its utterance.
TRANSCRIPT = """@UTF8
@Begin
@Participants:\tPAR Participant, INV Investigator
@ID:\teng|Pitt|PAR|66;|female|ProbableAD||Participant|13||
@Comment:\tdiagnosed
\twith dementia
*INV:\twhat do you see ? \x150_1500\x15
*PAR:\twell &uh a (.) <boy is> [//] girl is [/] is (1.5) fallin(g) . [+ gram]
\t\x151500_4250\x15
%mor:\tn|boy .
@G:\tCookie
*PAR:\t&-um &=laughs the café &*INV:mhm
\tcookie_jar (...) xxx +... \x154250_6000\x15
*PAR:\t0 [=! sighs] .
@End
"""
EXPECTED = Chat(
    text="well a girl is falling . the café cookie jar ...",
    spoken="well uh a (.) boy is girl is is (1.5) fallin . um the café cookie jar (...) xxx ...",
    turns=(Turn(0, 1.5, False), Turn(1.5, 4.25, True), Turn(4.25, 6, True)),
    synthetic=False,
)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", speaker=None):
        (tmp_path / "a.cha").write_bytes(text.encode(encoding))
        return read_chat(tmp_path / "a.cha", speaker)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
@pytest.mark.parametrize(
    "retyped", [("", ""), ("\n", "\r\n"), ("\t", "    "), ("\n", "\n\n"), ("\n*", "\n *")]
)
def test_a_transcript_however_saved(read, retyped, encoding):
    assert read(TRANSCRIPT.replace(*retyped), encoding) == EXPECTED


@pytest.mark.parametrize(
    ("line", "text", "spoken"),
    [
        ("no [x 3] (..) o:kay +/.", "no okay .", "no no no (..) okay ."),
        ("<the (.) boy> [/] the boy ?", "the boy ?", "the (.) boy the boy ?"),
        ("<&=coughs> [/] a boy .", "a boy .", "a boy ."),
        ("a &=coughs [/] boy .", "a boy .", "a boy ."),
        ("a &*INV:mhm [<] boy .", "a boy .", "a boy ."),
        ("a &=coughs [x 2] boy .", "a boy .", "a boy ."),
        ("ta@u [: stool] [* p:n] ‡ www &+f fell !", "stool , fell !", "ta , f fell !"),
        ("yes .\n*PAR:\t(..) .", "yes .", "yes . (..) ."),
        ("a ↫b-b↫ball like↫ike↫ .", "a ball like .", "a b-b-ball like-ike ."),
        ("°&-um° ∆<a boy>∆ [/] a °xxx° boy .", "a boy .", "um a boy a xxx boy ."),
    ],
)
def test_conventions(read, line, text, spoken):
    chat = read(f"*PAR:\t{line}\n")
    assert (chat.text, chat.spoken) == (text, spoken)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("the °small° cat ∆ran away∆ ↗", "the small cat ran away ..."),
        ("∇a∇ ⁎b⁎ ⁇c⁇ ◉d◉ ▁e▁ ▔f▔ ☺g☺ ♋h♋ ∬i∬ ΫjΫ ∮k∮ §l§ ↘", "a b c d e f g h i j k l ."),
        ("+≈ ↑so ri↓ght → ˈbaˌby ≠big ^boy # ∙hh Ἡ ⇗ \x151_2\x15", "so right baby big boy ?"),
        ("⌈2 one ⌉2 ⌊two⌋ ↗ .", "one two ."),
        ("it is &{l=laugh so odd &}l=laugh .", "it is so odd ."),
        ("&{n=waving:hand a dog$n &}n=waving:hand.", "a dog ."),
        ("Ἡρα ΠΡΟΫΠΟ .", "Ἡρα ΠΡΟΫΠΟ ."),
    ],
)
def test_marks_of_delivery_leave_the_words(read, line, words):
    chat = read(f"*PAR:\t{line}\n")
    assert (chat.text, chat.spoken) == (words, words)


@pytest.mark.parametrize(
    ("others", "speaker"),
    [
        ("", None),
        ("*INV:\tno .\n", None),
        ("@Participants:\tCHI Target_Child,\n\tDOC Doctor Investigator\n*DOC:\tno .\n", None),
        ("*MOT:\tno .\n", "chi"),
        ("*PAR:\tno .\n", "*CHI"),
    ],
)
def test_the_participant_is_named_or_the_only_one(read, others, speaker):
    chat = read(f"{others}*CHI:\tyes . \x150_1000\x15\n", speaker=speaker)
    assert (chat.text, chat.turns) == ("yes .", (Turn(0, 1, True),))


def test_a_turn_spans_all_its_bullets(read):
    chat = read('*PAR:\tone \x15%snd:"a_1"_1000_2000\x15 two . \x152000_3000\x15\n')
    assert (chat.text, chat.turns) == ("one two .", (Turn(1, 3, True),))


def test_the_mark_of_a_stand_in(read):
    assert read(TRANSCRIPT.replace("diagnosed", SYNTHETIC_MARK)).synthetic


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("*CHI:\tyes .\n*MOT:\tno .\n", r"by \*PAR .*CHI, MOT.*--chat-speaker"),
        ("@Participants:\tCHI Target_Child, MOT Mother\n*MOT:\tno .\n", "--chat-speaker"),
        ("*INV:\tno .\n", "its speakers: INV"),
        ("*PAR:\txxx .\n*PAR:\t&=laughs .\n", "no words"),
        ("", "no words"),
        (TRANSCRIPT[:-20], "is truncated"),
        (TRANSCRIPT.replace("\tcookie_jar", "cookie_jar"), "line 13 starts with"),
        (TRANSCRIPT.replace("[/]", "[/"), "line 8 has an unmatched"),
        (TRANSCRIPT.replace("is>", "is"), "line 8 has an unmatched"),
        (TRANSCRIPT.replace("4250\x15", "4250"), "line 8 has a broken time"),
    ],
    ids=range(10),
)
def test_what_would_lose_words_is_refused(read, text, cause):
    with pytest.raises(BenchError, match=cause):
        read(text)


def test_no_code_survives_in_talkbanks_reference_files(real_data):
    paths = list(real_data("chat").glob("*.cha"))
    assert paths
    for path in paths:
        for speaker in set(re.findall(r"(?m)^\*(\w+):", path.read_text("utf-8"))):
            chat = read_chat(path, speaker)
            assert re.fullmatch(r"[\w .,?!'-]+", chat.text), path.name
            assert re.fullmatch(r"([\w .,?!'-]|\([\d:.]+\))+", chat.spoken), path.name
