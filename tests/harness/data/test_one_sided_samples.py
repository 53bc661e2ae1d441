"""Samples that are only learnt from or only scored, and ties that every protocol keeps."""

from dataclasses import replace

import numpy as np
import pytest
import saving

import toys
from harness import BenchError, Protocol, Sample
from harness.data.folds import make_folds

SCHEMES = ["k_fold", "holdout", "leave_group_out", "official_split", "official_folds"]


def cuts():
    """Each stretch is cut once to learn from and once to score. Some are only cut one way."""
    return [
        Sample(
            {"text": f"stretch {n}, {only}", "features": np.array([n % 2, n, only == "test"])},
            toys.STATE.classes[n % 2],
            group=f"speaker {n // 6}",
            split=["train", "train", "validation", "test"][n // 6 % 4],
            fold=n // 6 % 3,
            only=only,
            tie=f"stretch {n}",
            origin=f"{n} {only}",
        )
        for n in range(72)
        for only in [["train", "test"], ["train", "test"], ["train"], ["test"], [None]][n % 5]
    ]


def parts_of(samples, scheme, *, grouped=False, develop=False):
    data = toys.dataset(samples)
    protocol = Protocol(name="p", summary="", scheme=scheme, grouped=grouped)
    folds = make_folds(data, protocol, develop=develop)
    return [[[data.samples[row] for row in part] for part in fold.parts] for fold in folds]


@pytest.mark.parametrize("develop", [False, True])
@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_each_sample_keeps_to_its_use_and_its_tie(scheme, grouped, develop):
    for train, validation, scored in parts_of(cuts(), scheme, grouped=grouped, develop=develop):
        assert {sample.only for sample in train + validation} == {"train", None}
        assert "test" in {sample.only for sample in scored} <= {"test", None}
        sides = [{s.group if grouped else s.tie for s in p} for p in (train, validation, scored)]
        assert len(set.union(*sides)) == sum(map(len, sides))


@pytest.mark.parametrize("scheme", SCHEMES)
def test_developing_touches_nothing_that_is_tied_to_the_test_part(scheme):
    folds = zip(parts_of(cuts(), scheme), parts_of(cuts(), scheme, develop=True), strict=True)
    for (*_, test), developed in folds:
        assert not {s.tie for s in test} & {s.tie for part in developed for s in part}


def test_k_fold_scores_each_scorable_sample_once_in_balance_and_learns_from_all_else():
    folds = parts_of(cuts(), "k_fold")

    scored = sorted(sample.origin for *_, test in folds for sample in test)
    assert scored == sorted(sample.origin for sample in cuts() if sample.only != "train")
    for name in toys.STATE.classes:
        assert np.ptp([sum(s.target == name for s in test) for *_, test in folds]) <= 1
    for train, validation, test in folds:
        free = [s for s in cuts() if s.only != "test" and s.tie not in {t.tie for t in test}]
        assert {s.origin for s in train + validation} == {s.origin for s in free}


def test_a_copy_of_a_scored_sample_is_not_learnt_from_though_nothing_ties_it():
    twice = [replace(s, only=only) for s in toys.samples() for only in ("train", "test")]
    for train, validation, test in parts_of(twice, "k_fold"):
        assert not {s.origin for s in train + validation} & {s.origin for s in test}


def test_an_official_split_that_parts_a_tie_is_refused():
    first, *others, last = toys.samples()
    with pytest.raises(BenchError, match="on both sides"):
        parts_of([replace(first, tie="a"), *others, replace(last, tie="a")], "official_split")


def test_the_fingerprint_covers_uses_and_ties_but_not_their_names():
    def fingerprint(change):
        return toys.dataset([replace(s, **change(s)) for s in cuts()]).fingerprint

    usual = fingerprint(lambda s: {})
    assert fingerprint(lambda s: {"tie": s.tie[::-1]}) == usual
    assert fingerprint(lambda s: {"tie": None}) != usual
    assert fingerprint(lambda s: {"only": None}) != usual


def test_a_saved_model_learns_from_all_but_the_test_only_samples(tmp_path):
    samples = [replace(sample, split=None) for sample in cuts()]
    card = saving.fit(toys.model(), tmp_path / "model", toys.task(samples))
    assert card.n_train + card.n_validation == sum(sample.only != "test" for sample in samples)
