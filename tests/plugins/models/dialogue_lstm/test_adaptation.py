import numpy as np
from sklearn.cross_decomposition import CCA
from sklearn.decomposition import PCA

from harness_plugins.models.speech.dialogue_lstm.adaptation import Moments, pca_cca


def corpora():
    random = np.random.default_rng(0)
    return [
        random.normal(size=(count, 7)) @ random.normal(size=(7, 7)) + random.normal(size=7)
        for count in (300, 200)
    ]


def test_moments_of_blocks_are_those_of_all_frames():
    frames, _ = corpora()
    moments = Moments.of(iter(np.split(frames, [1, 40, 250])))
    assert moments.count == 300
    assert np.allclose(moments.mean, frames.mean(axis=0))
    assert np.allclose(moments.covariance, np.cov(frames.T, ddof=0))


def test_it_is_scikit_learns_cca_between_the_two_pca_views():
    source, target = corpora()
    both = np.vstack([source, target])
    views = [PCA(3).fit(corpus).transform(both) for corpus in (source, target)]
    expected = CCA(3, max_iter=100_000, tol=1e-18).fit_transform(*views)

    found = [way(both) for way in pca_cca(Moments.of([source]), Moments.of([target]), 3)]

    signs = np.sign((found[0] * expected[0]).sum(axis=0))  # a pair may only be mirrored as one
    for ours, theirs in zip(found, expected, strict=True):
        assert np.allclose(ours * signs, theirs / theirs.std(axis=0), atol=1e-4)


def test_with_every_component_both_corpora_get_the_same_whitening():
    first, second = pca_cca(*(Moments.of([corpus]) for corpus in corpora()), 7)
    assert np.allclose(first.weights, second.weights)
    assert np.allclose(np.cov(first(np.vstack(corpora())).T, ddof=0), np.eye(7))


def test_a_constant_descriptor_is_not_blown_up():
    source, target = (np.pad(corpus, ((0, 0), (0, 1))) for corpus in corpora())
    for way in pca_cca(Moments.of([source]), Moments.of([target]), 8):
        assert np.abs(way(source + 1e-7)).max() < 10
