"""Every EEG model of ours on recordings unlike the Bonn corpus's."""

from dataclasses import replace

import numpy as np
import pytest

from harness import Signal
from harness.registry import installed
from harness.specs.base import reference
from harness.testing import Trial

MODELS = {
    name: spec
    for name, spec in installed().models.specs.items()
    if ".models.eeg." in reference(spec.implementation)
}
CLASSICAL = [name for name in MODELS if "classical" in reference(MODELS[name].implementation)]
NETWORKS = ["eeg_cnn", "eeg_multimodal", "eeg_cnn3", "eeg_cnn13", "eeg_bilstm"]
NETWORKS += ["eegnet", "shallow_convnet"]
LINEAR = ["bandpower_logreg", "riemann_logreg", "coherence_ridge"]
CLASSICAL += LINEAR

pytestmark = pytest.mark.filterwarnings("ignore:Level value of")  # PyWavelets, on a short signal


def recording(number, ill, seconds=None):
    """In volts, beside a dead channel. Its rate and length do not follow its class."""
    random = np.random.default_rng(number)
    rate = (100, 256, 500)[number % 3]
    time = np.arange(round(rate * (seconds or random.uniform(1.5, 4)))) / rate
    noise = random.normal(0, rate**0.5 / 2, len(time))  # of one density at every rate
    waxing_rhythm = (80 + 30 * np.sin(2 * np.pi * time)) * np.sin(2 * np.pi * 10 * time)
    values = noise + ill * waxing_rhythm
    return Signal([values * 1e-6, np.zeros(len(time))], rate)


def recordings(trial, numbers, seconds=None):
    examples = trial.examples(numbers)
    signals = [recording(n, ill, seconds) for n, ill in zip(numbers, examples.targets, strict=True)]
    return replace(examples, columns={"eeg": signals})


def fitted(trial):
    model = trial.new_model()
    model.fit(recordings(trial, range(14)), recordings(trial, range(14, 18)))
    return model


@pytest.mark.parametrize("name", CLASSICAL)
def test_a_classical_model_learns_across_rates_and_lengths(name):
    # The smoke profile's ten trees are too few to outvote the noise.
    trial = Trial(MODELS[name], **{"trees": 40} if "forest" in name else {})
    model, test = fitted(trial), recordings(trial, range(18, 24))
    assert trial.predict(test.inputs, model).argmax(axis=1).tolist() == test.targets.tolist()
    trial.predict(recordings(trial, range(3), seconds=0.03).inputs, model)  # checks its output


@pytest.mark.parametrize("name", NETWORKS)
def test_a_network_reads_a_signal_to_its_end_however_long(name):
    trial = Trial(MODELS[name])
    model, long = fitted(trial), recordings(trial, [0], seconds=12)
    [signal] = long.eeg
    late_seizure = signal.values.copy()
    late_seizure[:, -100:] += recording(0, ill=1, seconds=1).values
    changed = replace(long, columns={"eeg": [Signal(late_seizure, signal.rate)]})
    assert (trial.predict(long.inputs, model) != trial.predict(changed.inputs, model)).all()
    trial.predict(recordings(trial, range(3), seconds=0.03).inputs, model)  # checks its output


@pytest.mark.parametrize("name", [*NETWORKS, *LINEAR, "spectral_svm", "burst_svm"])
def test_every_family_applies_the_shared_preprocessing(name):
    """What all channels have in common is gone, and a window is as long as it was told to be."""
    trial = Trial(MODELS[name], reference="average", window_seconds=1, lowpass=40, notch=50)
    model, test = fitted(trial), recordings(trial, [0], seconds=3)
    values = test.eeg[0].values

    def predict(values, model=model):
        return trial.predict(replace(test, columns={"eeg": [Signal(values, 100)]}).inputs, model)

    common = np.random.default_rng(0).normal(0, 1e-4, values.shape[1])
    assert predict(values + common) == pytest.approx(predict(values), abs=1e-5)
    longer = fitted(Trial(MODELS[name], **{**trial.overrides, "window_seconds": 2}))
    assert (predict(values, longer) != predict(values)).any()


def test_only_the_steps_that_a_preset_takes_are_stored():
    assert MODELS["spectral_svm"].resolve().stored().keys() == {"features", "pca", "c"}
    assert MODELS["spectral_svm"].resolve(overrides={"notch": 50}).stored()["notch"] == 50
    assert MODELS["eegnet"].resolve(overrides={"highpass": None}).stored()["highpass"] is None


def test_the_grid_is_searched_on_the_validation_part_and_refitted_on_both():
    # Leaves of 100 samples allow no split at all.
    grid = {"min_samples_leaf": (100, 1)}
    search = fitted(Trial(MODELS["dwt_random_forest"], grid=grid)).estimator
    assert search.best_params_ == {"estimate__min_samples_leaf": 1}
    assert [part.tolist() for part in search.cv[0]] == [list(range(14)), list(range(14, 18))]
    assert search.best_estimator_["scale"].n_samples_seen_ == 18


def test_the_wavelet_forest_has_the_five_statistics_of_section_3_4():
    features = MODELS["dwt_random_forest"].resolve().features
    assert features.levels == 5
    assert set(features.statistics) == {"energy", "entropy", "deviation", "variance", "magnitude"}
