"""The sampling rate that a plain-text recording's column of times implies."""

import math
import re
from collections.abc import Iterable

import numpy as np

from ..errors import BenchError

TIME_OF_DAY = re.compile(r"(\d{1,2}):(\d\d):(\d\d(?:[.,]\d+)?)")
DAY = 86_400  # seconds

_TIME_NAME = re.compile(r"time|clock|latency|\b(t|ms|secs?|(milli)?seconds?)\b")
_UNITS = {  # how a column's name may say it, and how many there are in a second
    r"\b(s|secs?|seconds?)\b": 1,
    r"\b(ms|msecs?|millis(econds?)?)\b": 10**3,
    r"\b([uµμ]s|usecs?|micros(econds?)?)\b": 10**6,
    r"\b(ns|nanos(econds?)?)\b": 10**9,
}
_USUAL_RATES = (100, 125, 128, 160, 200, 220, 250, 256, 300, 400, 500, 512, 1000, 1024, 2000, 2048)
_LOWEST_RATE, _HIGHEST_RATE = 50, 5000  # of EEG. Units are 1000 times apart, so only one can fit.
_DRIFT = 0.01  # between an amplifier's clock and a computer's, with a few lost packets
_MAX_UNEVENNESS = 0.02  # of the whole duration


def seconds_of_day(cell: str) -> float:
    if not (match := TIME_OF_DAY.search(cell)):
        raise ValueError(cell)
    return int(match[1]) * 3600 + int(match[2]) * 60 + float(match[3].replace(",", "."))


def is_time(name: str) -> bool:
    return bool(_TIME_NAME.search(_words(name)))


def sampling_rate(clocks: Iterable[tuple[str, np.ndarray]], given: float | None) -> float:
    """By the first column of times, with its name, that settles it. If none does, it is `given`."""
    cause = "is plain text, which states no sampling rate"
    for name, times in clocks:
        step, points = _step(times), np.arange(len(times))
        if not step > 0:
            cause = "has times that do not rise, or are not all numbers"
            continue
        unevenness = np.ptp(times - times[0] - step * points) / (step * len(times))
        if unevenness > _MAX_UNEVENNESS:
            cause = "has times that are too uneven to give its sampling rate"
            continue
        rates = [per_second / step for unit, per_second in _UNITS.items() if _says(name, unit)]
        if not rates and not math.isclose(step, 1):  # steps of 1 may count samples
            rates = [per_second / step for per_second in _UNITS.values()]
            rates = [rate for rate in rates if _LOWEST_RATE <= round(rate) <= _HIGHEST_RATE]
        if len(rates) == 1:
            return _nominal(rates[0], given, _DRIFT + 2 * unevenness)
        cause = f"has times in steps of {step:g}, but does not say in what unit"
    if given is None:
        raise BenchError(f"{cause}: give the rate with --eeg-rate")
    return given


def _step(times: np.ndarray) -> float:
    """By least squares, as times are rounded, or come in bursts from a wireless amplifier."""
    if len(times) < 2 or not np.isfinite(times).all():
        return math.nan
    points = np.arange(len(times)) - (len(times) - 1) / 2
    return float(points @ (times - times[0]) / (points @ points))


def _nominal(measured: float, given: float | None, tolerance: float) -> float:
    nearest = min(_USUAL_RATES, key=lambda rate: abs(rate - measured))
    for rate in filter(None, (given, nearest)):
        if math.isclose(rate, measured, rel_tol=tolerance):
            return rate
    return round(measured, 2)


def _says(name: str, unit: str) -> bool:
    return bool(re.search(unit, _words(name)))


def _words(name: str) -> str:
    """One spelling for "Time_ms" and "timeMs"."""
    return re.sub(r"_|(?<=[a-z]{2})(?=[A-Z])", " ", name).lower()
