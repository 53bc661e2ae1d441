import pytest

from harness.data.agreement import krippendorff_alpha


def test_krippendorffs_own_example_with_missing_ratings():
    """Example C of Krippendorff 2011: four raters and twelve units."""
    raters = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = [[label for label in unit if label != "."] for unit in zip(*raters, strict=True)]
    assert krippendorff_alpha(units) == pytest.approx(0.743, abs=5e-4)


@pytest.mark.parametrize(
    ("units", "alpha"),
    [(["aa", "bbb", "c"], 1), (["ab", "ab"], -0.5), (["aa", "aaa"], None), (["a", "", "b"], None)],
)
def test_the_extremes(units, alpha):
    assert krippendorff_alpha(units) == alpha
