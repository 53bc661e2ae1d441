"""The verdict's promises, by seeded simulation. `-m slow -s` prints the rates in the docs."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.special import ndtri
from simulated import evidence
from worlds import World

from harness.results.statistics import verdicts
from harness.results.statistics.verdicts import compared, judge

DESIGNS = {
    "10 folds": {},
    "one split": {"folds": 1},
    "10 speakers": {"groups": 10, "speaker": 0.3},
}
# At 80%, a seed's score has a deviation of 1 point when small, and of 5 to 9 when dominant.
NOISES = {
    "small": {"seed_luck": 0.02},
    "dominant by fold": {"fold_luck": 1.0},
    "dominant by seed": {"seed_luck": 0.4},
    "dominant in a quarter": {"seed_luck": (0.3, 0, 0, 0), "jitter": (0.6, 0.2, 0.2, 0.2)},
}
CELLS = [
    (design, noise, seeds)
    for design, noise, seeds in product(DESIGNS, NOISES, (2, 3, 5))
    if (design, noise) != ("one split", "dominant by fold")
]
QUICK = [
    ("10 folds", "dominant by seed", 2),
    ("one split", "dominant in a quarter", 3),
    ("10 speakers", "small", 5),
]
OTHER_WORLDS = {
    "48 samples, deterministic": World(48, 48, 1, quirk=1, jitter=0),
    "48 samples, rare disagreement": World(48, 48, 1, quirk=0.25, jitter=0),
    "10 speakers far apart": World(groups=10, speaker=0.6, jitter=0),
    "5 seeds far apart": World(400, 40, 1, 5, difficulty=0, quirk=0, jitter=1, seed_luck=0.5),
    "48 samples, macro F1": World(48, 48, 1, 5, quirk=1, seed_luck=0.3, scored_by="f1_macro"),
}
# At 91%, a seed's score has a deviation of 1 point.
MODERATE = {
    "10 folds": World(fold_luck=0.1, seed_luck=0.03),
    "one split": World(folds=1, seed_luck=0.05),
}


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def world_of(design, noise, seeds):
    return World(**DESIGNS[design], **NOISES[noise], seeds=seeds)


def rate(world, accuracies, trials, happened):
    random = np.random.default_rng(0)
    share = np.mean([happened(world.rows(accuracies, random)) for _ in range(trials)])
    print(f" {share:.1%} of {trials}")
    return share


def error(share, trials):
    """How far a simulated rate may stray from the true one."""
    return 2 * np.sqrt(share * (1 - share) / trials)


def any_winner(rows):
    """Holm's first step. Most pairs fall short of a part of their margin, and need no test."""
    rows = list(compared(rows).values())
    a, b = np.triu_indices(len(rows), 1)
    alpha, means = 0.05 / len(a), np.array([row.mean for row in rows])
    left_out = np.array([row.jackknife.scores for row in rows])
    seeds = np.array([row.seed_noise.squared_margin(alpha) for row in rows])
    groups = (left_out.shape[1] - 1) * (left_out[a] - left_out[b]).var(axis=1)
    far = (means[a] - means[b]) ** 2 > seeds[a] + seeds[b] + groups * ndtri(alpha / 2) ** 2
    gaps = (rows[one].minus(rows[other]) for one, other in zip(a[far], b[far], strict=True))
    return any(abs(gap.value) > gap.margin(alpha) for gap in gaps)


def test_the_simulations_shortcuts_are_the_real_evidence_and_verdict():
    world, random = World(fold_luck=0.3), np.random.default_rng(0)
    (right,) = world.right([0.8], random)
    real, quick = evidence(right, world.group_of, fold_of=world.fold_of), world.evidence(right)
    assert quick.jackknife.by_group == pytest.approx(real.jackknife.by_group)
    assert quick.jackknife.by_fold == pytest.approx(real.jackknife.by_fold)

    boards = [world.rows([0.85, 0.8, 0.8], random) for _ in range(30)]
    found = [any(verdict.winner for verdict in judge(rows)) for rows in boards]
    assert 0 < sum(found) < len(boards)
    assert list(map(any_winner, boards)) == found


@pytest.mark.parametrize(
    ("design", "noise", "seeds", "rows", "trials"),
    [
        *((*cell, rows, 200) for cell in QUICK for rows in (2, 12)),
        *(slow(*cell, *size) for cell in CELLS for size in [(2, 2000), (12, 500), (30, 300)]),
    ],
)
def test_equal_models_rarely_get_a_winner(design, noise, seeds, rows, trials):
    """Any winner at all counts, so this covers the row that is picked as best."""
    found = rate(world_of(design, noise, seeds), [0.8] * rows, trials, any_winner)
    assert found <= 0.05 + error(0.05, trials)


@pytest.mark.parametrize(
    ("world", "trials"),
    [("48 samples, deterministic", 200), *(slow(name, 1000) for name in OTHER_WORLDS)],
)
def test_equal_models_rarely_get_a_winner_in_other_worlds(world, trials):
    assert rate(OTHER_WORLDS[world], [0.8, 0.8], trials, any_winner) <= 0.05


def test_without_the_correction_the_best_of_many_would_often_win():
    def uncorrected(rows):
        return any(verdict.p_unadjusted < 0.05 for verdict in judge(rows))

    assert rate(World(jitter=0), [0.8] * 8, 40, uncorrected) > 0.1


@pytest.mark.parametrize("trials", [40, slow(500)])
def test_taking_the_folds_as_independent_would_fail_where_a_seed_is_lucky_in_all(
    trials, monkeypatch
):
    monkeypatch.setattr(verdicts, "design_effect", lambda rows: 1)
    assert rate(world_of("10 folds", "dominant by seed", 3), [0.8] * 12, trials, any_winner) > 0.25


def test_one_seed_would_often_give_a_false_winner_so_it_gives_no_verdict():
    def as_if_deterministic(rows):
        assert judge(rows)[0].p_value is None
        return any_winner({name: replace(row, deterministic=True) for name, row in rows.items()})

    world = world_of("10 folds", "dominant by seed", seeds=1)
    assert rate(world, [0.8, 0.8], 200, as_if_deterministic) > 0.5


@pytest.mark.parametrize(
    ("design", "trials"), [*((name, 40) for name in MODERATE), *(slow(n, 500) for n in MODERATE)]
)
def test_eight_points_are_found_with_three_seeds_among_twelve_rows(design, trials):
    accuracies = [0.95, 0.87, *np.linspace(0.8, 0.94, 10)]
    found = rate(MODERATE[design], accuracies, trials, lambda r: judge(r)[0].winner == "model0")
    assert found >= 0.9


@pytest.mark.parametrize(
    ("world", "trials"),
    [
        *((OTHER_WORLDS[name], 1000) for name in ["10 speakers far apart", "5 seeds far apart"]),
        *(slow(world_of(*cell), 2000) for cell in CELLS if "quarter" not in cell[1]),
        *(slow(world, 10000) for world in OTHER_WORLDS.values() if world.scored_by == "accuracy"),
    ],
)
@pytest.mark.parametrize("accuracy", [slow(0.8), 0.9, slow(0.95)])
def test_the_interval_covers_the_true_score(world, trials, accuracy):
    def covers(rows):
        low, high = rows["model0"].interval()
        return low <= accuracy <= high

    assert rate(world, [accuracy], trials, covers) >= 0.94
