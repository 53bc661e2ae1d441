import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import BenchError, Signal
from harness_plugins.models.eeg.preprocessing import Preprocessing
from harness_plugins.models.features.raw_eeg import Layout, RawEeg, live_windows, windows


def rhythm(rate):
    return Signal(1000 + np.sin(2 * np.pi * 5 * np.arange(round(4 * rate)) / rate), rate)


@pytest.mark.parametrize(("low", "high"), [(128, 256), (173.61, 500), (250, 256)])
def test_signals_are_brought_to_the_lowest_training_rate(low, high):
    [resampled] = Layout([rhythm(high), rhythm(low)])([rhythm(high)])
    assert resampled.rate == low
    assert resampled.values[0, 20:400] == pytest.approx(rhythm(low).values[0, 20:400], abs=0.01)


def test_another_number_of_channels_is_refused():
    with pytest.raises(BenchError, match="channels: 1 and 2"):
        Layout([rhythm(100)])([Signal([[1, 2], [3, 4]], 100)])


@given(points=st.integers(1, 200), length=st.integers(1, 60))
def test_the_fewest_windows_hold_every_point_and_nothing_else(points, length):
    values = np.arange(1, points + 1)[None]
    cut = windows(values, length)
    assert cut.shape == (np.ceil(points / length), 1, length)
    assert set(cut.ravel()) == set(values.ravel())


def test_the_training_parts_mean_and_deviation_scale_every_signal():
    raw = RawEeg([Signal([8, 12], 1), Signal([12, 8], 1)], Preprocessing())
    [cut] = raw([Signal([10, 14, 16, 4], 1)])
    assert cut.tolist() == [[[0, 2]], [[3, -3]]]


def test_a_window_is_the_median_length_within_its_limit():
    train = [Signal(np.arange(points), 10) for points in (20, 50, 9000)]
    assert [RawEeg(train, Preprocessing(window_seconds=s)).length for s in (30, 1)] == [50, 10]


def after(values, rate=250, **steps):
    signal = Signal(values, rate)
    return Layout([signal], Preprocessing(**steps))([signal])[0]


@pytest.mark.parametrize(
    ("steps", "kept"),
    [
        ({}, [0, 10, 50, 100]),
        ({"highpass": 1}, [10, 50, 100]),
        ({"lowpass": 25}, [0, 10]),
        ({"notch": 50}, [0, 10]),
        ({"notch": 60}, [0, 10, 50, 100]),
        ({"lowpass": 125, "notch": 200}, [0, 10, 50, 100]),
        ({"max_rate": 80}, [0, 10]),
        ({"max_rate": 500}, [0, 10, 50, 100]),
    ],
)
def test_a_filter_removes_its_frequencies_and_shifts_no_other(steps, kept):
    def tones(frequencies, rate):
        return sum(np.cos(2 * np.pi * hz * np.arange(20 * rate) / rate) for hz in frequencies)

    signal = after(tones([0, 10, 50, 100], 250), **steps)
    assert signal.rate == min(250, steps.get("max_rate", 250))
    middle = slice(round(5 * signal.rate), round(15 * signal.rate))
    assert signal.values[0, middle] == pytest.approx(tones(kept, signal.rate)[middle], abs=0.03)


def test_an_offset_leaves_no_trace_after_a_highpass_and_a_flat_channel_stays_flat():
    noise = np.random.default_rng(0).normal(size=500)
    plain, raised, flat = after([noise, noise + 4000, np.full(500, 7.1)], highpass=0.5).values
    assert raised == pytest.approx(plain, abs=1e-6)
    assert not flat.any()


def test_the_average_reference_leaves_a_single_channel_as_it_is():
    assert after([[1, 2], [3, 8]], reference="average").values.tolist() == [[-1, -3], [1, 3]]
    assert after([1, 2], reference="average").values.tolist() == [[1, 2]]


def test_filters_that_leave_nothing_are_refused():
    with pytest.raises(BenchError, match="highpass=200 leaves nothing of EEG at 250 Hz"):
        after([1, 2], highpass=200)
    with pytest.raises(BenchError, match="highpass must be below lowpass"):
        Preprocessing.checked({"highpass": 30, "lowpass": 1}, "eegnet")


def test_flat_windows_are_left_out():
    signal = Signal([[0, 0, 0, 0, 1, 2, 5, 5], [0, 0, 0, 0, 0, 0, 5, 5]], 2)
    assert live_windows(signal, 1).tolist() == [[[1, 2], [0, 0]]]
