"""Finding one recording saved twice: in another format, at another rate or with another gain.

Signatures propose the pairs, in near-linear time, and the waveforms decide.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ..cache.files import remembered
from ..digests import digest
from .audio import Audio
from .audio_measures import SIGNATURE_RATE

_MOST_PADDING = 0.5  # seconds that an encoder adds
_SHORTEST = 0.25  # seconds: briefer sounds correlate by chance
_LEAST_SIMILARITY = 0.96  # the cosine between two signatures
_LEAST_COHERENCE = 0.65  # different recordings of speech reach 0.2, copies at 16 kbit/s 0.8
_ORDERS, _NEIGHBOURS, _BITS = 32, 6, 32
_MOST_REFUTED = 3  # comparisons for one recording: steady sounds all have similar signatures
_COMPARED_SECONDS = 10
_DYNAMIC_RANGE = 1e-6  # of power: what is fainter does not survive a codec
_FAINT = 0.01  # of the mean power: nor does a moment that is fainter


def near_copies(recordings: Sequence[Audio]) -> Iterator[tuple[int, int]]:
    """Pairs of positions, enough to link all the copies of each recording."""
    from scipy.cluster.hierarchy import DisjointSet

    positions = [at for at, audio in enumerate(recordings) if audio.duration >= _SHORTEST]
    if len(positions) < 2:
        return
    # Sorted by content, so that the order of the rows does not matter.
    positions.sort(key=lambda position: recordings[position].digest)
    originals = [recordings[position]._as_recorded() for position in positions]
    linked = DisjointSet(range(len(originals)))
    refuted: Counter[int] = Counter()
    for one, other in _candidates(originals):
        if linked.connected(one, other) or min(refuted[one], refuted[other]) >= _MOST_REFUTED:
            continue
        pair = originals[one], originals[other]
        key = digest([audio.digest for audio in pair])
        if remembered("coherence-1", key, lambda: _coherence(*pair)) >= _LEAST_COHERENCE:  # noqa: B023
            linked.merge(one, other)
            yield positions[one], positions[other]
        else:
            refuted.update([one, other])


def _candidates(recordings: Sequence[Audio]) -> list[list[int]]:
    """Pairs with similar signatures and durations, the most similar first.

    Sorting by the sides of random hyperplanes puts similar signatures near each other. Each of
    several such orders is another chance for a pair to meet.
    """
    content = bytes.fromhex("".join(audio._sound().signature for audio in recordings))
    signatures = np.frombuffer(content, np.uint8).reshape(len(recordings), -1).astype(np.float32)
    signatures /= np.linalg.norm(signatures, axis=1, keepdims=True).clip(min=1)
    durations = np.array([audio.duration for audio in recordings])
    centred = signatures - signatures.mean(axis=0)
    random = np.random.default_rng(0)
    pairs, similarities = [], []
    for _ in range(_ORDERS):
        sides = centred @ random.standard_normal((centred.shape[1], _BITS), np.float32) > 0
        order = np.argsort(np.packbits(sides, axis=1).view(">u4")[:, 0], kind="stable")
        ordered, seconds = signatures[order], durations[order]
        for step in range(1, _NEIGHBOURS + 1):
            cosines = np.einsum("ij,ij->i", ordered[:-step], ordered[step:])
            as_long = abs(seconds[:-step] - seconds[step:]) <= _MOST_PADDING
            at = np.flatnonzero((cosines >= _LEAST_SIMILARITY) & as_long)
            pairs.append(np.sort([order[at], order[at + step]], axis=0).T)
            similarities.append(cosines[at])
    distinct, first = np.unique(np.concatenate(pairs), axis=0, return_index=True)
    return list(distinct[np.argsort(-np.concatenate(similarities)[first], kind="stable")].tolist())


def _coherence(one: Audio, other: Audio) -> float:
    """The waveforms' correlation at the best delay, around the loudest moment.

    Both are first levelled across frequency and time. Otherwise any two sounds with the same
    pitch, or with a click at the same moment, would correlate.
    """
    from scipy.fft import next_fast_len
    from scipy.ndimage import uniform_filter1d

    start = max(0, one._sound().loudest - _COMPARED_SECONDS / 2)
    waves = [
        audio._cut([(start, start + _COMPARED_SECONDS)]).load(SIGNATURE_RATE)
        for audio in (one, other)
    ]
    size = next_fast_len(max(map(len, waves)) + SIGNATURE_RATE, real=True)
    hertz = np.fft.rfftfreq(size, 1 / SIGNATURE_RATE)
    spectra = np.array([np.fft.rfft(wave.astype(np.float64), size) for wave in waves])
    spectra *= (hertz > 150) & (hertz < 1750)
    power = uniform_filter1d(abs(spectra) ** 2, round(16 / hertz[1]))  # over 16 Hz
    if not power.any(axis=1).all():
        return 0.0
    spectra /= np.sqrt(power + _DYNAMIC_RANGE * power.max(axis=1, keepdims=True))
    analytic = np.fft.ifft(spectra, size)
    power = uniform_filter1d(abs(analytic) ** 2, SIGNATURE_RATE // 100)  # over 10 ms
    spectra = np.fft.fft(analytic / np.sqrt(power + _FAINT * power.mean(axis=1, keepdims=True)))
    spectra /= np.linalg.norm(spectra, axis=1, keepdims=True)
    # The envelope of the correlation, on a finer grid: a delay need not be whole samples.
    return float(abs(np.fft.fft(spectra[0] * spectra[1].conj(), 2 * size)).max())
