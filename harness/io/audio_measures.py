"""Two measurements made block by block while a recording is decoded."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .audio_decoders import Waveform

SIGNATURE_RATE = 4000  # Hz: every rate and codec keeps the sound below 2 kHz

_WINDOW, _HOP = 128, 32
_FRAMES_PER_SECOND = SIGNATURE_RATE // _HOP
_TAPER = np.hanning(_WINDOW).astype(np.float32)
_BAND_EDGES = (150, 300, 550, 900, 1300, 1750)  # Hz: of four overlapping triangles
_HERTZ = np.fft.rfftfreq(_WINDOW, 1 / SIGNATURE_RATE)
_BANDS = np.transpose([np.interp(_HERTZ, _BAND_EDGES, peak) for peak in np.eye(6)[1:-1]])
_MODULATIONS = np.arange(1, 17)  # Hz

_SPECTRUM_WINDOW = 512
_SPECTRA_PER_BLOCK = 32
_LOWEST_CUTOFF = 3000  # Hz: a cliff below this belongs to the sound, not to its recording
_CLIFF = 100  # the ratio of powers, 20 dB


class Signature:
    """How strongly the loudness in each of four bands varies at 1, 2, ... 16 Hz.

    It does not depend on the rate, the gain, a delay or padding, and little on the codec.
    """

    def __init__(self, rate: int) -> None:
        import soxr

        self._resampler = soxr.ResampleStream(rate, SIGNATURE_RATE, 1, quality="LQ")
        self._pending = np.zeros(_WINDOW, np.float32)
        self._envelopes: list[np.ndarray] = []

    def add(self, samples: Waveform) -> None:
        self._pending = np.concatenate([self._pending, self._resampler.resample_chunk(samples)])
        if len(self._pending) > 10 * SIGNATURE_RATE:
            self._analyse()

    def finish(self) -> tuple[str, float]:
        """The signature as 64 bytes in hex, and the time in seconds of the loudest moment."""
        rest = self._resampler.resample_chunk(np.empty(0, np.float32), last=True)
        self._pending = np.concatenate([self._pending, rest, np.zeros(_WINDOW, np.float32)])
        self._analyse()
        bands = _BANDS.shape[1]
        padding = np.zeros((-sum(map(len, self._envelopes)) % _FRAMES_PER_SECOND, bands))
        envelopes = np.concatenate([*self._envelopes, padding])
        # At whole frequencies, the sum of all seconds has the spectrum of the whole recording.
        folded = envelopes.reshape(-1, _FRAMES_PER_SECOND, bands).sum(axis=0)
        strengths = abs(np.fft.rfft(folded, axis=0))[_MODULATIONS]
        strengths *= _MODULATIONS[:, None]  # or the slow ones, alike in all speech, would dominate
        scaled = np.round(255 * strengths / (strengths.max() or 1)).astype(np.uint8)
        return scaled.tobytes().hex(), int(envelopes.sum(axis=1).argmax()) / _FRAMES_PER_SECOND

    def _analyse(self) -> None:
        frames = sliding_window_view(self._pending, _WINDOW)[::_HOP]
        self._envelopes.append(np.sqrt(_power(frames * _TAPER) @ _BANDS))
        self._pending = self._pending[len(frames) * _HOP :]


class Bandwidth:
    """Where a codec's low-pass, or an earlier and lower sampling rate, ends the spectrum."""

    _taper = np.blackman(_SPECTRUM_WINDOW).astype(np.float32)

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._power = np.zeros(_SPECTRUM_WINDOW // 2 + 1)

    def add(self, samples: Waveform) -> None:
        whole = len(samples) // _SPECTRUM_WINDOW
        frames = samples[: whole * _SPECTRUM_WINDOW].reshape(whole, _SPECTRUM_WINDOW)
        self._power += _power(frames[:: whole // _SPECTRA_PER_BLOCK + 1] * self._taper).sum(axis=0)

    def finish(self) -> float:
        """In Hz, to the nearest 500, or half the rate if there is no cliff.

        Only a cliff counts: a gentle slope differs between voices, and may well follow the label.
        """
        hertz = np.fft.rfftfreq(_SPECTRUM_WINDOW, 1 / self._rate)
        above = np.maximum.accumulate(self._power[::-1])[::-1]  # the most at or above each bin
        # Each frequency is compared with one 10% higher. The last 5% hold the recorder's own edge.
        bins = np.flatnonzero((hertz >= _LOWEST_CUTOFF) & (1.1 * hertz < 0.95 * hertz[-1]))
        falls = above[bins] / (above[np.ceil(1.1 * bins).astype(int)] + 1e-30)
        if not (falls > _CLIFF).any():
            return self._rate / 2
        return 500.0 * round(1.05 * hertz[bins[falls.argmax()]] / 500)


def _power(frames: np.ndarray) -> np.ndarray:
    return np.square(abs(np.fft.rfft(frames)), dtype=np.float64)
