import numpy as np
import pytest
from opensmile import FeatureLevel, FeatureSet, Smile

from harness.registry import built_in
from harness.testing import Trial
from harness_plugins.models.features.emotion_frames import MFCC_COLUMNS, egemaps_and_mfccs

MODELS = built_in().models


def reduced(**overrides):
    """What the head sees of all the samples that it learnt from."""
    trial = Trial(MODELS["is10_logreg"], **overrides)
    return trial.fitted.features(trial.examples(range(24)))


def test_the_defaults_are_the_best_of_table_7_4():
    params = MODELS["is13_logreg"].resolve()

    assert (params.feature_set, params.scaling, params.components) == ("IS13", "z_score", 300)


def test_pca_decorrelates_and_keeps_no_more_components_than_samples():
    covariance = np.cov(reduced(components=5).T)

    assert np.allclose(covariance, np.diag(np.diag(covariance)), atol=1e-3)
    assert covariance[0, 0] > 2 * covariance[4, 4]  # they are not scaled again
    assert reduced().shape == (24, 24)


def test_each_scaling_without_pca():
    z_scores = reduced(components=None)
    shares = reduced(components=None, scaling="min_max")

    assert z_scores.shape == (24, 1582)
    assert np.allclose(z_scores.mean(axis=0), 0, atol=1e-6)
    assert (shares.min(), shares.max()) == pytest.approx((0, 1))
    assert reduced(components=None, scaling="unscaled", head="rbf_svm").max() > 100


def test_a_frame_is_egemaps_with_14_mfccs_and_their_deltas():
    levels = FeatureLevel.LowLevelDescriptors, FeatureLevel.LowLevelDescriptors_Deltas
    names = [n for level in levels for n in Smile(FeatureSet.ComParE_2016, level).feature_names]
    audio = Trial(MODELS["lld_lstm"]).test.audio[0]

    frames = egemaps_and_mfccs(audio)

    assert [names[column] for column in MFCC_COLUMNS] == [
        f"mfcc_sma{delta}[{number}]" for delta in ("", "_de") for number in range(1, 15)
    ]
    assert frames.shape == (pytest.approx(100 * audio.duration, abs=6), 53)
