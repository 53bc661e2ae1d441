"""A dialogue's names and numbers tell a model nothing but who speaks where, and in what order."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toys
from harness import BenchError, Sample

INPUTS = ("text", "dialogue", "turn_order", "speaker", "gender")
LONG = "a sentence that is too long to be said twice by chance"


def turn(text, dialogue, order, speaker, label="well", gender=""):
    return Sample(dict(zip(INPUTS, (text, dialogue, order, speaker, gender), strict=True)), label)


def dataset(turns):
    return toys.dataset(turns, inputs=INPUTS)


@st.composite
def talks(draw):
    """Pairs with so few things to say that dialogues, and speakers, are often exact copies."""
    lines = st.lists(
        st.tuples(st.sampled_from(["yes", "no"]), st.sampled_from("ab")), min_size=1, max_size=3
    )
    return [
        turn(text, f"ill_{number}.wav", order, f"{who}{number}", toys.STATE.classes[number % 2])
        for number, said in enumerate(draw(st.lists(lines, min_size=2, max_size=8)))
        for order, (text, who) in enumerate(said)
    ]


@given(talks(), st.randoms())
def test_renaming_renumbering_and_reordering_change_nothing(turns, random):
    def renamed(text, dialogue, turn_order, speaker, gender):
        return text, dialogue[::-1], 10.5 * turn_order + len(dialogue), speaker[::-1]

    again = [turn(*renamed(**s.inputs), s.target) for s in random.sample(turns, len(turns))]
    first, second = dataset(turns), dataset(again)

    assert first.fingerprint == second.fingerprint
    assert [s.inputs for s in first.samples] == [s.inputs for s in second.samples]
    for name in ("dialogue", "speaker"):
        given, seen = ({s.inputs[name] for s in each} for each in (turns, first.samples))
        assert len(given) == len(seen)
        assert not given & seen


def test_labels_change_no_input():
    turns = [turn(f"line {n}", f"d{n // 3}", n, f"s{n % 4}") for n in range(12)]
    relabelled = [replace(sample, target="ill") for sample in turns]
    assert dataset(turns).ids == dataset(relabelled).ids


def test_a_turns_number_becomes_its_rank():
    starts = {"b": 7.5, "a": 7.5, "first": -2, "last": 90}
    data = dataset([turn(text, "d", start, "s") for text, start in starts.items()])
    ranks = {s.inputs["text"]: s.inputs["turn_order"] for s in data.samples}
    assert (ranks["first"], {ranks["a"], ranks["b"]}, ranks["last"]) == (0, {1, 2}, 3)


@pytest.mark.parametrize(
    ("second", "groups"),
    [
        ([("yes", "c"), ("other", "d")], 2),
        ([("other", "c"), ("more", "a")], 1),  # a speaker in both
        ([(LONG, "c"), ("other", "d")], 1),
        ([("Yes", "c"), (LONG.upper(), "d")], 1),
    ],
)
def test_dialogues_are_joined_by_speakers_and_copies_but_not_by_stock_phrases(second, groups):
    turns = [turn("yes", "one", 0, "a"), turn(LONG, "one", 1, "b")]
    turns += [turn(text, "two", n, who) for n, (text, who) in enumerate(second)]
    assert len(set(dataset(turns).groups)) == groups


def test_a_copy_of_a_dialogue_of_stock_phrases_is_joined_to_it():
    turns = [turn(text, d, n, d + text) for d in "xy" for n, text in enumerate(["yes", "no"])]
    assert len(set(dataset(turns).groups)) == 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [({"gender": "F"}, "not female, male or empty"), ({"order": float("nan")}, "is no number")],
)
def test_a_loaders_fault_is_named(fault, message):
    with pytest.raises(BenchError, match=message):
        dataset([turn(**{"text": "yes", "dialogue": "d", "order": 0, "speaker": "s"} | fault)])
