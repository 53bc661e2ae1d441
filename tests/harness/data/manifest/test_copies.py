"""Copies and near copies stay on one side of a split, and stock phrases tie nobody together."""

import numpy as np
import pytest
import soundfile
from manifests import fold_sizes, group_count, prose, table

from harness.data.audit import audit_corpus

PAIRS = 40


def pairs(change, text=prose, **columns):
    """Each text, and then each again as `change` makes it, with one label."""
    usual = {
        "text": lambda n: text(n) if n < PAIRS else change(text(n - PAIRS)),
        "label": lambda n: n % 2,
    }
    return table(2 * PAIRS, **usual | columns)


def chinese(n):
    return "".join(map(chr, np.random.default_rng(n).integers(0x4E00, 0x5200, 30)))


@pytest.mark.parametrize(
    ("change", "text"),
    [
        (lambda text: f"{text}.", prose),
        (lambda text: text.replace("'", "’"), lambda n: f"I can't {prose(n, 4)}"),
        (lambda text: f"RT @someone: {text} https://t.co/x1", lambda n: prose(n, 6)),
        (lambda text: f"{text} so true", prose),
        (lambda text: f"{text.rsplit(maxsplit=5)[0]}…", prose),
        (lambda text: " ".join([*text.split()[:9], "typo", *text.split()[10:]]), prose),
        (lambda text: f"转发：{text}。", chinese),  # noqa: RUF001
    ],
)
def test_near_copies_are_one_group_in_any_order(load, change, text):
    rows = pairs(change, text)
    dataset, _ = load(rows)
    assert group_count(dataset) == PAIRS
    assert load(rows[::-1])[0].fingerprint == dataset.fingerprint
    assert len(audit_corpus([(dataset.task.protocol(), dataset)]).duplicates) == PAIRS


def test_texts_that_only_begin_alike_are_no_copies(load):
    rows = table(80, text=lambda n: f"{prose(999, 10)} {prose(n, 12)}", label=lambda n: n % 2)
    assert group_count(load(rows)[0]) == 80


def test_near_copies_across_a_given_split_are_refused(refusal):
    rows = pairs(lambda text: f"{text} indeed", split=lambda n: "test" if n > 77 else "train")
    assert "a copied text is on both sides of the split, in train (row 40) and test" in refusal(
        rows
    )


@pytest.fixture
def sounds(tmp_path):
    for n in range(2 * PAIRS):
        soundfile.write(tmp_path / f"{n}.wav", np.random.default_rng(n).normal(0, 0.1, 800), 8000)
    return lambda n: f"{n}.wav"


def test_the_same_text_beside_other_audio_is_a_copy(load, sounds):
    assert group_count(load(pairs(str, audio=sounds))[0]) == PAIRS


def test_one_recording_as_wav_and_as_mp3_is_a_copy(load, tmp_path):
    for n in range(10):
        random = np.random.default_rng(n)
        syllables = np.repeat(random.uniform(0, 1, 20), 1600) * random.normal(0, 0.1, 32_000)
        for suffix in ("wav", "mp3"):
            soundfile.write(tmp_path / f"{n}.{suffix}", syllables, 16_000)
    rows = table(20, audio=lambda n: f"{n % 10}.{'mp3' if n > 9 else 'wav'}", label=lambda n: n % 2)
    assert group_count(load(rows)[0]) == 10


def test_a_passage_that_everyone_reads_is_no_copy(load, sounds):
    rows = table(80, text=lambda n: prose(n % 4), audio=sounds, label=lambda n: n // 8 % 2)
    dataset, _ = load([row | {"speaker": n // 8} for n, row in enumerate(rows)])
    assert (group_count(dataset), dataset.task.caveats) == (10, ())


def test_copies_that_chain_all_people_are_refused_or_labelled(load, refusal):
    def author(n):
        return (n if n < PAIRS else n + 1) % 20

    assert "each author and each copied text on one side joins 80" in refusal(
        pairs(str, author=author)
    )
    dataset, _ = load(pairs(lambda text: f"{text} indeed", author=author))
    assert dataset.task.caveats == ("copies cross the split",)


def test_short_texts_that_recur_with_their_label_are_copies_whoever_posts_them(load):
    rows = pairs(lambda text: f"{text}!", lambda n: prose(n, 4), author=str)
    assert group_count(load(rows)[0]) == PAIRS


@pytest.mark.parametrize("phrase", ["Okay.", "I don't know.", "好的"])
def test_a_stock_phrase_ties_no_speakers_together(load, phrase):
    rows = table(
        200,
        text=lambda n: phrase if n % 10 == 0 and n < 40 else prose(n),
        label=lambda n: n % 2,
        speaker=lambda n: n // 10,
    )
    assert fold_sizes(load(rows)[0]) == [40] * 5
    assert group_count(load(rows)[0]) == 20


@pytest.mark.parametrize("split", [None, lambda n: "test" if n < 20 else "train"])
def test_short_answers_are_no_copies(load, split):
    answers = ["Yes", "no", "Not at all.", "fine", "most days", "very tired"]
    rows = table(100, text=lambda n: answers[n % 6], label=lambda n: n % 2, split=split)
    dataset, _ = load(rows)
    assert (group_count(dataset), dataset.task.caveats) == (100, ("not split by person",))


def test_a_questionnaires_answers_may_repeat_and_measurements_may_not(load):
    answers = table(60, x1=lambda n: n % 3, x2=lambda n: n % 2, label=lambda n: n // 30)
    assert group_count(load(answers)[0]) == 60
    measured = {f"x{k}": lambda n, k=k: np.sin(n // 2 + k) for k in range(4)}
    assert group_count(load(table(60, **measured, label=lambda n: n // 30))[0]) == 30


def test_a_copied_dialogue_is_a_copy_however_short_its_turns(load):
    words = ["Yes.", "No.", "Hi.", "Bye."]
    rows = table(
        40,
        text=lambda n: words[n % 4] if n < 8 else prose(n),
        label=lambda n: n % 2,
        dialogue=lambda n: n // 4,
        turn_order=lambda n: n % 4,
    )
    assert group_count(load(rows)[0]) == 9
