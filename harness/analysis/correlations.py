"""The features that go with each class (Ilias 2024, sections 4.2.4 and 5.7.4)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import betainc
from scipy.stats import false_discovery_control, ttest_ind_from_stats

from ..results.statistics.estimate import ALPHA
from .counts import Counts
from .rules import STRICT, Rule
from .texts import Contrast, Texts


class Correlation(NamedTuple):
    """The correlation's own p assumes equal variances. If one class is small, a few of its
    texts can then make any word look significant, so the strict rule has Welch's test agree.
    """

    a: str
    b: str
    feature: str
    r: float  # above 0 if class a has more of it
    share_a: float
    share_b: float
    used_by: int  # observations
    p: float
    p_welch: float
    q: float = 1.0  # the rule's p after Benjamini-Hochberg, over the whole table
    significant: bool = False


def correlate(texts: Texts, counts: Counts, rule: Rule = STRICT) -> list[Correlation]:
    """Each feature that is common enough to test, from the strongest correlation down."""
    shares = texts.means(counts.shares())
    rows = [row for each in texts.contrasts for row in _tests(each, counts.features, shares, rule)]
    p = [row.p if rule.equal_variances else max(row.p, row.p_welch) for row in rows]
    adjusted = false_discovery_control(p).tolist()
    rows = [row._replace(q=q, significant=q < ALPHA) for row, q in zip(rows, adjusted, strict=True)]
    return sorted(rows, key=lambda row: -abs(row.r))


def point_biserial(values: csr_array, in_a: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's r and two-sided p; NaN if it is constant. SciPy's own needs a dense array."""
    _, std, size = _moments(values)
    covariance = (in_a - in_a.mean()) @ values / (size - 1)
    r = np.clip(covariance / (np.where(std > 0, std, np.nan) * in_a.std(ddof=1)), -1, 1)
    return r, betainc(size / 2 - 1, 0.5, 1 - r**2)


def strongest(rows: list[Correlation], a: str, top: int) -> list[list[Correlation]]:
    """The significant features that class `a` has more of, and those that it has less of."""
    own = [row for row in rows if row.a == a and row.significant]
    return [[row for row in own if sign * row.r > 0][:top] for sign in (1, -1)]


def _tests(
    contrast: Contrast, features: Sequence[str], shares: csr_array, rule: Rule
) -> Iterator[Correlation]:
    a, b, in_a = contrast
    r, p = point_biserial(shares, in_a)
    of_a, of_b = _moments(shares[in_a]), _moments(shares[~in_a])
    p_welch = ttest_ind_from_stats(*of_a, *of_b, equal_var=False).pvalue
    used_by = (shares > 0).sum(axis=0)
    expected = used_by * min(of_a.size, of_b.size) / len(in_a)
    for i in np.flatnonzero((expected >= rule.fewest_expected) & np.isfinite(r)).tolist():
        columns = r, of_a.mean, of_b.mean, used_by, p, p_welch
        yield Correlation(a, b, features[i], *(column[i].item() for column in columns))


class _Moments(NamedTuple):
    mean: np.ndarray
    std: np.ndarray  # ddof 1
    size: int


def _moments(values: csr_array) -> _Moments:
    size = values.shape[0]
    mean, mean_square = values.mean(axis=0), values.power(2).mean(axis=0)
    variance = mean_square - mean**2
    variance[variance <= 1e-12 * mean_square] = 0  # rounding error
    return _Moments(mean, np.sqrt(variance * size / (size - 1)), size)
