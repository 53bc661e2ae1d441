import numpy as np
import pytest
import soundfile
from encoded_audio import RATE, babble, encode

from harness.data.modalities.audio import AUDIO
from harness.io import audio_copies
from harness.io.audio import read_audio
from harness.io.audio_copies import near_copies

TIME = np.arange(RATE) / RATE


@pytest.fixture
def saved(tmp_path):
    return lambda name, *args, **options: read_audio(encode(tmp_path / name, *args, **options))


def pairs(recordings):
    return {frozenset(recordings[at].digest for at in pair) for pair in near_copies(recordings)}


def test_each_recording_is_paired_with_its_copy_in_any_order(saved):
    forms = [(".mp3", 44_100, 2), (".m4a", 48_000, 1), (".aac", 8000, 1), (".webm", 48_000, 2)]
    forms += [(".opus", 16_000, 1), (".wav", 8000, 2)]
    originals = [saved(f"{seed}.wav", babble(seed)) for seed in range(10)]
    copies = [
        saved(f"copy{seed}{suffix}", np.pad(-0.3 * babble(seed), 300 * seed), rate, channels)
        for seed, (suffix, rate, channels) in enumerate(forms)
    ]
    expected = {frozenset([a.digest, b.digest]) for a, b in zip(originals, copies, strict=False)}
    assert pairs(originals + copies) == pairs((originals + copies)[::-1]) == expected


def test_many_copies_of_one_recording_are_all_linked(saved):
    copies = [saved(f"{step}.wav", babble(0) * 0.9**step) for step in range(12)]
    assert len(pairs(copies)) == 11


def test_excerpts_are_paired_where_they_hold_the_same_stretch(saved):
    files = saved("a.wav", babble(0, 9)), saved("a.m4a", babble(0, 9), 22_050)
    excerpts = [
        audio.excerpt([(start, start + 3)]).band_limited(3400)
        for start in (0, 3, 6)
        for audio in files
    ]
    assert sorted(map(sorted, near_copies(excerpts))) == [[0, 1], [2, 3], [4, 5]]


def test_a_copy_whose_channels_cancel_is_paired(saved, tmp_path):
    soundfile.write(tmp_path / "b.wav", np.c_[babble(0), -babble(0)] / 2, RATE)
    assert len(pairs([saved("a.wav", babble(0)), read_audio(tmp_path / "b.wav")])) == 1


@pytest.mark.parametrize(
    "sound",
    [
        lambda random, n: 0.3 * np.sin(2 * np.pi * (200 + 5 * n) * TIME),
        lambda random, n: 0.3 * np.sin(2 * np.pi * 440 * TIME) + random.normal(0, 0.01, RATE),
        lambda random, n: random.normal(0, 0.1, RATE),
        lambda random, n: random.normal(0, 0.1, 400 + 400 * n),
        lambda random, n: random.normal(0, 1e-4, RATE),
        lambda random, n: random.normal(0, 0.1, RATE) * (np.sin(20 * TIME) > 0),
    ],
    ids=["tones", "one tone in noise", "noise", "brief noise", "near silence", "one rhythm"],
)
def test_sounds_that_are_only_alike_are_not_paired_nor_all_compared(saved, sound, monkeypatch):
    random, compared, coherence = np.random.default_rng(0), [], audio_copies._coherence
    monkeypatch.setattr(
        audio_copies, "_coherence", lambda *pair: compared.append(1) or coherence(*pair)
    )
    assert not pairs([saved(f"{n}.wav", sound(random, n)) for n in range(12)])
    assert len(compared) <= 3 * 12


def test_stand_ins_are_not_paired():
    random = np.random.default_rng(0)
    assert not pairs([AUDIO.synthesise(random, 0) for _ in range(25)])


def test_in_emodb_only_true_copies_are_paired(real_data, saved):
    actor = [read_audio(path) for path in sorted(real_data("emodb").rglob("03*.wav"))]
    copy = saved("copy.opus", actor[7].load(RATE))
    assert pairs([*actor, copy]) == {frozenset([actor[7].digest, copy.digest])}
