"""Which settings a search tries."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness import BenchError, Range, get_model
from harness.registry import built_in
from harness.specs.model import nested
from harness.tuning.space import draw


def drawn(ranges, count, model="darts_bert_block"):
    return draw(ranges, count, lambda values: get_model(model).resolve(overrides=values))


def test_a_larger_budget_begins_with_the_smaller_in_whatever_order_the_ranges_come():
    ranges = get_model("darts_bert_block").ranges
    assert drawn(ranges, 12)[:5] == drawn(dict(reversed(ranges.items())), 5)


def test_the_draws_are_pinned_so_that_an_upgrade_cannot_move_a_published_row_unnoticed():
    assert drawn(get_model("spectral_svm").ranges, 2, "spectral_svm") == [
        {"c": 15.7, "features.points": 64},
        {"c": 38.3, "features.points": 256},
    ]
    other_kinds = {"cells": Range(3, 40, log=True), "fused_width": Range(8, 64)}
    assert drawn(other_kinds | {"fusion": ("mfb",), "weight_decay": Range(0, 1)}, 2) == [
        {"cells": 12, "fused_width": 48, "fusion": "mfb", "weight_decay": 0.603},
        {"cells": 11, "fused_width": 32, "fusion": "mfb", "weight_decay": 0.646},
    ]


def test_the_parameter_decides_whether_numbers_are_whole():
    found = drawn({"cells": Range(3.0, 5.0), "weight_decay": Range(0, 1)}, 20)

    assert {each["cells"] for each in found} == {3, 4, 5}
    assert len({each["weight_decay"] for each in found}) == 20


def test_a_logarithmic_range_gives_small_values_their_share():
    rates = [each["lr"] for each in drawn({"lr": Range(1e-6, 1e-2, log=True)}, 100)]
    assert 35 < sum(rate < 1e-4 for rate in rates) < 65


@settings(max_examples=10)
@given(st.floats(1e-6, 1e3), st.floats(1.0001, 100), st.booleans())
def test_shortened_numbers_stay_in_their_range(low, ratio, log):
    found = drawn({"lr": Range(low, low * ratio, log)}, 5)
    assert all(low <= each["lr"] <= low * ratio for each in found)


def test_no_setting_is_tried_twice():
    found = drawn({"fusion": ("mfb", "mfh"), "stages": ([{}], [{}, {}])}, 50)
    assert len(found) == len({str(each) for each in found}) == 4


@pytest.mark.parametrize(
    ("ranges", "message"),
    [
        ({"cells": Range(1, 5)}, "cells=1..5 cannot be searched.*greater than or equal to 3"),
        ({"cells": Range(3, 4.5)}, "integer"),
        ({"cell": Range(3, 5)}, "Did you mean cells"),
    ],
)
def test_a_range_that_the_parameter_cannot_take_is_refused(ranges, message):
    with pytest.raises(BenchError, match=message):
        drawn(ranges, 1)


def test_every_declared_range_suits_its_model():
    tunable = [model for model in built_in().models if model.ranges]
    expected = {"darts", "darts_bert_block", "spectral_svm", "tfidf_logreg", "eeg_cnn", "bert_cls"}

    assert expected <= {model.name for model in tunable}
    for model in tunable:
        for setting in drawn(model.ranges, 5, model.name):
            assert model.resolve(overrides=nested(setting)) != model.resolve()
